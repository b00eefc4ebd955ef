# Measures on other people's specs.

CORPUS = $(NO_AWS) go test -count=1 -tags corpus -timeout 90m
STRIPE_MOCK_VERSION = v0.203.0
STRIPE_MOCK = $(CURDIR)/.cache/stripe-mock-$(STRIPE_MOCK_VERSION)/stripe-mock

.PHONY: specs corpus corpus-sample corpus-loading corpus-paging judge redaction search hints

specs:
	scripts/fetch-specs

# Run from their folder, the tests print their figures without a line for each spec.
corpus: specs ## Turn every spec of the corpus into tools
	cd test/corpus && $(CORPUS) -run '^TestCorpus$$' -all

corpus-sample: specs ## The same for a sample
	cd test/corpus && $(CORPUS) -run '^TestCorpus$$|^TestCompany'

# LOADING_FLAGS=-all takes every spec of the directory.
corpus-loading: specs ## Measure the loading of specs
	cd test/corpus && $(CORPUS) -run '^TestLoading' $(LOADING_FLAGS)

# PAGING_FLAGS=-sample=N also prints N operations of the held-out providers, with the request for their next page.
corpus-paging: specs ## Measure how much paging is recognised
	cd test/corpus && $(CORPUS) -run '^TestPagingIsRecognised$$' $(PAGING_FLAGS)

judge: specs $(STRIPE_MOCK) ## Have other programs judge the requests
	cd test/corpus && STRIPE_MOCK="$(STRIPE_MOCK)" $(CORPUS) -run '^Test(Judge|ShareWithAnUndo)$$' $(JUDGE_FLAGS)

# REDACTION_FLAGS=-mistakes also prints the labelled values that are judged wrongly.
redaction: specs ## Measure redaction on labelled values
	scripts/fetch-specs replies
	cd test/corpus && $(CORPUS) -run '^TestRedaction' $(REDACTION_FLAGS)

# SEARCH_FLAGS=-misses also prints what the tuning sets miss.
search: specs ## Measure search on labelled queries
	cd test/search && $(CORPUS) $(SEARCH_FLAGS)

hints: specs ## Measure the guesses about operations
	cd test/corpus && $(CORPUS) -run 'OnHeldOut(Posts|Gets|Writes)$$'

$(STRIPE_MOCK):
	GOBIN="$(@D)" go install github.com/stripe/stripe-mock@$(STRIPE_MOCK_VERSION)
