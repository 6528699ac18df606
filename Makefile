# V8GO picks the engine: tommie (V8 13.6) or rogchap (V8 10.9).
export V8GO ?= tommie
PREFIX ?= /usr/local

# The version is the nearest tag such as v1.2.3; without one, this number and the commit; without .git, this number.
UNTAGGED := 0.1.0
describe = $(if $(wildcard .git),$(shell git describe --dirty $(1) 2>/dev/null))
ifeq ($(VERSION),)
VERSION := $(or $(patsubst v%,%,$(call describe,--tags --match 'v[0-9]*')),$(UNTAGGED)$(addprefix +,$(call describe,--always --exclude '*')))
endif

MODULE_tommie := github.com/tommie/v8go
MODULE_rogchap := rogchap.com/v8go
ifeq ($(MODULE_$(V8GO)),)
$(error V8GO is tommie or rogchap, not "$(V8GO)")
endif
GO_FLAGS := -trimpath $(if $(filter rogchap,$(V8GO)),-tags rogchap)
HEADERS := third_party/v8/$(V8GO)/v8.h

.PHONY: all generate demo integration install test test-e2e compat lint lint-layers lint-examples format bench dist test-dist clean

all: generate
	go build $(GO_FLAGS) -ldflags '-w -X main.version=$(VERSION)' -o bin/avril ./cmd/avril

generate: $(HEADERS) third_party/node_modules/.package-lock.json
	go run -trimpath ./scripts/bundle

$(HEADERS):
	go mod download $(MODULE_$(V8GO))
	mkdir -p third_party/v8
	ln -sfn "$$(go list -m -f '{{.Dir}}' $(MODULE_$(V8GO)))/deps/include" third_party/v8/$(V8GO)

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $* --ignore-scripts

demo: all
	cd examples/shop && ../../bin/avril test

# Needs redis-server and node.
integration: all
	npm ci --prefix examples/integration --ignore-scripts
	cd examples/integration && for shard in 1/2 2/2; do ../../bin/avril test --jobs=2 --shard=$$shard --log-dir=logs || exit; done

install: all
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/avril "$(DESTDIR)$(PREFIX)/bin/avril"

DIST = avril-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)$(if $(filter rogchap,$(V8GO)),-rogchap)

dist: all scripts/notices/node_modules/.package-lock.json
	scripts/dist.sh $(DIST) $(GO_FLAGS)

test-dist: dist
	scripts/check-dist.sh $(DIST) $(VERSION)

test: all
	go test $(GO_FLAGS) -count=1 ./...

# RUN is a folder of test/testdata, or folder/name.
test-e2e: all
	go test $(GO_FLAGS) -count=1 ./test -run 'TestScripts/$(RUN)'

# Runs npm packages' node:test suites, and compares verdicts with Node's. Both are installed outside the checkout.
compat: all
	go run -trimpath ./scripts/compat bin/avril
	go test -trimpath -tags compat -count=1 ./test/differential

LINT_BIN := scripts/lint/node_modules/.bin
GOLANGCI := bin/golangci-lint-v2.16.0
ACTIONLINT := bin/actionlint-v1.7.12
C_FILES = $(wildcard pkg/v8host/*.cc pkg/v8host/*.c pkg/v8host/*.h)

$(GOLANGCI):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
	mv bin/golangci-lint $@

$(ACTIONLINT):
	GOBIN="$(CURDIR)/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
	mv bin/actionlint $@

lint-layers:
	go test -trimpath -count=1 ./test/layers

lint-examples: $(ACTIONLINT)
	$(ACTIONLINT) examples/ci/github-actions.yml
	go run -C scripts/lint/kubernetes -trimpath . ../../../examples/ci/kubernetes-job.yaml

lint: generate lint-layers lint-examples $(GOLANGCI) scripts/lint/node_modules/.package-lock.json
	$(GOLANGCI) run
	$(LINT_BIN)/biome ci --error-on-warnings
	$(LINT_BIN)/clang-format --dry-run --Werror $(C_FILES)
	third_party/node_modules/.bin/tsc --noEmit

format: $(GOLANGCI) scripts/lint/node_modules/.package-lock.json
	$(GOLANGCI) fmt
	$(LINT_BIN)/biome check --write --linter-enabled=false
	$(LINT_BIN)/clang-format -i $(C_FILES)

# BENCH holds the benchmark's own arguments, such as a pattern for its rows.
bench: all
	go run -trimpath ./scripts/bench $(BENCH)

clean:
	rm -rf bin dist third_party/v8 third_party/node_modules pkg/builtin/bundle/generated
