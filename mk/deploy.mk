# Deployments and packages, and their tests.

SAM_VERSION = 1.170.0
MOTO_VERSION = 5.2.7
SAM = $(CURDIR)/.cache/sam-$(SAM_VERSION)/bin/sam
MOTO = $(CURDIR)/.cache/moto-$(MOTO_VERSION)/bin/moto_server

# sam build does not pass the template's Architecture on, so it is read from the same place.
ARCHITECTURE ?= $(if $(shell grep -sE '^ *(parameter_overrides|").*Architecture=[\\"]*arm64' samconfig.toml),arm64,x86_64)
BUNDLE_DIR ?= bundle

PLATFORMS = linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64
LAMBDA_ARCHITECTURES = x86_64 arm64
DIST_STAGE = .cache/dist
MCPB = packaging/node_modules/.bin/mcpb

DIST_BINARIES = $(PLATFORMS:%=dist-binary-%)
DIST_LAMBDAS = $(LAMBDA_ARCHITECTURES:%=dist-lambda-%)
INTEGRATION = $(NO_AWS) go test -count=1 -v ./test/integration

.PHONY: bundle build-McpFunction image smoke test-store test-sam test-container sam-tools
.PHONY: dist dist-stage $(DIST_BINARIES) $(DIST_LAMBDAS) test-dist test-clone

# Takes the server's own SPECGATE_ settings. sam build and docker build both pack the result.
bundle: build ## Prune your spec into bundle/, for sam build and the image
	bin/specgate prune --out "$(BUNDLE_DIR)"

# Called by sam build.
build-McpFunction:
	$(if $(filter x86_64 arm64,$(ARCHITECTURE)),,$(error ARCHITECTURE must be x86_64 or arm64))
	GOOS=linux GOARCH=$(subst x86_64,amd64,$(ARCHITECTURE)) $(GO_BUILD) -tags lambda.norpc \
		-o "$(ARTIFACTS_DIR)/bootstrap" ./functions/mcp
	if [ -d "$(BUNDLE_DIR)" ]; then cp -R "$(BUNDLE_DIR)" "$(ARTIFACTS_DIR)/bundle"; fi
	chmod -R a+rX "$(ARTIFACTS_DIR)"

image: ## Build the container image
	docker build --build-arg VERSION=$(VERSION) --tag specgate .

# The key comes from the environment, so that it shows in no process list.
smoke: ## Test a deployment: MCP_KEY=... make smoke URL=...
	$(if $(URL),,$(error Usage: MCP_KEY=... make smoke URL=https://example.com/mcp))
	MCP_URL='$(URL)' go test -count=1 -v ./test/integration -tags smoke -run '^TestDeployment$$'

test-store: $(MOTO) ## Test the store on DynamoDB and S3, in moto
	$(NO_AWS) MOTO="$(MOTO)" go test -count=1 -v -tags moto ./internal/base/store ./test/rules ./test/file -run '^TestAWS'
	MOTO="$(MOTO)" $(INTEGRATION) -tags moto -run '^Test(PlansOnEachStore|AccountReads)$$' $(STORE_FLAGS)

test-sam: sam-tools client-tools ## Test the function under SAM local; needs Docker
	$(WITH_NODE) SAM="$(SAM)" MOTO="$(MOTO)" $(INTEGRATION) -tags docker -run '^TestSAM'

test-container: ## Test the image; needs Docker
	$(INTEGRATION) -tags docker -run '^TestContainer'

dist: $(DIST_BINARIES) $(DIST_LAMBDAS) ## Build the packages of a release
	scripts/pack "$(VERSION)" $(DIST_STAGE) dist

dist-stage:
	rm -rf $(DIST_STAGE)

$(DIST_BINARIES): dist-binary-%: dist-stage
	GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) $(GO_BUILD) \
		-o $(DIST_STAGE)/binary/$*/specgate$(if $(findstring windows,$*),.exe) ./cmd/local

# An empty BUNDLE_DIR keeps the spec of your own deployment out of a release.
$(DIST_LAMBDAS): dist-lambda-%: dist-stage
	$(MAKE) --no-print-directory build-McpFunction ARCHITECTURE=$* ARTIFACTS_DIR=$(DIST_STAGE)/lambda/$* BUNDLE_DIR=

test-dist: dist $(MCPB) ## Test those packages
	$(NO_AWS) scripts/test-dist dist "$(CURDIR)/$(MCPB)" "$(PLATFORMS)" "$(LAMBDA_ARCHITECTURES)"

test-clone:
	$(NO_AWS) scripts/test-clone "file://$(CURDIR)"

sam-tools: $(SAM) $(MOTO)

# The two need different versions of the same libraries.
$(SAM):
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet aws-sam-cli==$(SAM_VERSION)

$(MOTO):
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet --no-compile 'moto[dynamodb,s3,ssm]==$(MOTO_VERSION)' flask flask-cors

$(MCPB): packaging/package-lock.json
	cd packaging && npm ci --no-audit --no-fund
	touch $@
