# docs/development.md describes the targets.

PREFIX ?= /usr/local
SAMPLE := build/sample
NPM := npm --prefix assets/loader
NODE_MODULES := assets/loader/node_modules/.package-lock.json
PACKAGES := package-deb package-linux package-windows package-macos

# Expanded late, so that it sees a libavif that set-up has only just installed.
# Every target uses the same tags, because another set compiles Fyne again.
NATIVE = $(shell pkg-config --exists libavif 2>/dev/null && echo ,libavif)
TAGS = migrated_fynedo$(NATIVE)

LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= build/tools/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build kiln run test lint lint-tools bench screenshots install uninstall package $(PACKAGES) clean
.NOTPARALLEL:

build: kiln setup-window
	@echo "Building the window. The first time takes a few minutes."
	go build -tags $(TAGS) -o bin/ ./app/cmd/spritekiln

kiln: setup-kiln
	go build -tags $(TAGS) -o bin/ ./app/cmd/kiln

run: build
	@[ -d $(SAMPLE) ] || bin/kiln init $(SAMPLE) --sample
	@if [ -n "$$DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		bin/spritekiln $(SAMPLE); \
	else \
		echo "There is no display for the window, so kiln will publish the sample in $(SAMPLE)."; \
		bin/kiln publish $(SAMPLE); \
	fi

test: setup-test build $(NODE_MODULES)
	go test -tags $(TAGS) -timeout 30m ./...
	$(if $(NATIVE),go test -timeout 30m ./pipeline/internal/codec/... ./pipeline/compress/contest/...)
	KILN="$(CURDIR)/bin/kiln" $(NPM) test

lint-tools: setup-lint $(GOLANGCI_LINT) $(NODE_MODULES)

lint: lint-tools
	$(GOLANGCI_LINT) run --build-tags $(TAGS) ./...
	$(if $(NATIVE),$(GOLANGCI_LINT) run ./pipeline/internal/codec/... ./pipeline/compress/contest/...)
	$(NPM) run lint
	$(NPM) run typecheck
	shellcheck --external-sources --severity=warning .ci/run packaging/*.sh

bench: kiln
	@[ -n "$(DIR)" ] || { echo "Name a project: make bench DIR=path/to/art" >&2; exit 2; }
	go run ./packaging/bench -kiln bin/kiln $(BENCHFLAGS) "$(call expanded,$(DIR))"

screenshots: setup-test build
	packaging/screenshots.sh

install: build
	packaging/install.sh "$(call expanded,$(PREFIX))" "$(DESTDIR)"

uninstall:
	packaging/uninstall.sh "$(DESTDIR)$(call expanded,$(PREFIX))"

package: $(if $(filter Darwin,$(shell uname)),package-macos,package-deb package-linux package-windows)

# Named, because a bare pattern would also claim package-lock.json.
$(PACKAGES): package-%: setup-package-% kiln
	packaging/package-$*.sh

clean:
	rm -rf bin build assets/loader/node_modules

setup-%:
	@packaging/setup.sh $*

$(NODE_MODULES): assets/loader/package-lock.json
	$(NPM) ci --no-audit --no-fund

build/tools/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# Most shells leave the tilde in PREFIX=~/.local as it is.
expanded = $(if $(filter ~/%,$(firstword $1)),$(subst ~/,$(HOME)/,$1),$1)
