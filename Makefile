VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
# The binary is smaller with its functions packed closer, and with no inlining where time does not count.
NOT_INLINED = internal/server/page internal/core/plan internal/core/change internal/trust/account internal/operator/... cmd/...
GO_BUILD = CGO_ENABLED=0 go build -trimpath $(foreach p,$(NOT_INLINED),-gcflags=specgate/$(p)=-l) \
	-ldflags '-s -w -funcalign=8 -X specgate/internal/gateway.Version=$(VERSION)'
INSTALL_DIR = $(or $(GOBIN),$(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)

# With the same flags everywhere, builds and tests share one compile. Only the race detector needs C.
export GOFLAGS := $(sort $(shell go env GOFLAGS) -trimpath)
export CGO_ENABLED = $(if $(findstring -race,$(TEST_FLAGS)),1,0)

# Whatever loads the AWS SDK or SAM in a test must find no real account.
NO_AWS = AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_SESSION_TOKEN= \
	AWS_REGION=us-east-1 AWS_ENDPOINT_URL=http://127.0.0.1:9

.PHONY: build demo install test clean help

build: ## Build bin/specgate
	$(GO_BUILD) -o bin/specgate ./cmd/local

demo: build ## Show specgate at work on a sample API
	@bin/specgate demo

install: ## Install specgate in Go's bin folder
	$(GO_BUILD) -o "$(INSTALL_DIR)/specgate" ./cmd/local

# No cached results: go test does not see that a test which builds the binary depends on its sources.
test: ## Run the Go tests; TEST_FLAGS=-race adds the race detector
	$(NO_AWS) go test -count=1 $(TEST_FLAGS) ./...

clean: ## Remove what was built
	rm -rf bin dist .aws-sam

# Lists each target that has two hashes and a description after it.
help:
	@awk -F ':.*## ' 'FNR == 1 && NR > 1 {print ""} /^[a-z]/ && NF == 2 {printf "%-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

include $(wildcard mk/*.mk)
