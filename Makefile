# docs/development.md describes the targets.

PREFIX ?= /usr/local
SAMPLE := build/sample
NPM := npm --prefix assets/loader
NODE_MODULES := assets/loader/node_modules/.package-lock.json
PACKAGES := package-deb package-linux package-windows package-macos

# nodynamic keeps the built-in AVIF encoder from loading a libavif that it finds.
BASE_TAGS := migrated_fynedo,nodynamic
# Expanded late, so that it sees a libavif that set-up has only just installed.
NATIVE = $(shell pkg-config --exists libavif 2>/dev/null && echo ,libavif)
TAGS = $(BASE_TAGS)$(NATIVE)

MINGW := x86_64-w64-mingw32
WINE := WINEPREFIX="$(CURDIR)/build/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
WINE_PRNG := build/wine/drive_c/windows/system32/bcryptprimitives.dll
WINDOWS_TESTS ?= ./pipeline/... ./app/workspace

LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= build/tools/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build kiln run test test-go test-windows lint lint-tools bench screenshots install uninstall package $(PACKAGES) clean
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

test: setup-test build $(NODE_MODULES) test-go
	KILN="$(CURDIR)/bin/kiln" $(NPM) test

test-go:
	go test -tags $(TAGS) -timeout 30m ./...
	$(if $(NATIVE),go test -tags $(BASE_TAGS) -timeout 30m ./pipeline/internal/codec/... ./pipeline/compress/contest/...)

# CI is cleared, because Windows programs cannot run this system's tools, and the
# tests that need those must skip. Wine's services are started first, or they would
# hold the first test's output open until the last had ended.
test-windows: setup-test-windows $(WINE_PRNG)
	printf '{"Replace": {"%s": "%s"}}' "$$(go env GOROOT)/src/internal/syscall/windows/wine.go" \
		packaging/wine/delete_fallback.go.in >build/wine/overlay.json
	export $(WINE); trap 'wineserver --kill' EXIT; \
	wineserver --wait && wineserver --persistent && wine wineboot >/dev/null 2>&1 && \
	CI= GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$(MINGW)-gcc CXX=$(MINGW)-g++ \
		go test -tags $(BASE_TAGS) -overlay build/wine/overlay.json -exec wine -timeout 60m $(WINDOWS_TESTS)

lint-tools: setup-lint $(GOLANGCI_LINT) $(NODE_MODULES)

lint: lint-tools
	$(GOLANGCI_LINT) run --build-tags $(TAGS) ./...
	$(if $(NATIVE),$(GOLANGCI_LINT) run --build-tags $(BASE_TAGS) ./pipeline/internal/codec/... ./pipeline/compress/contest/...)
	$(NPM) run lint
	$(NPM) run typecheck
	shellcheck --external-sources --severity=warning .ci/run packaging/*.sh

bench: kiln
	@[ -n "$(DIR)" ] || { echo "Name a project: make bench DIR=path/to/art" >&2; exit 2; }
	go run -tags $(TAGS) ./packaging/bench -kiln bin/kiln $(BENCHFLAGS) "$(call expanded,$(DIR))"

screenshots: setup-test build
	packaging/screenshots.sh

# With npm, the play page's PixiJS is installed too.
install: build $(if $(shell command -v npm),$(NODE_MODULES))
	packaging/install.sh "$(call expanded,$(PREFIX))" "$(DESTDIR)"

uninstall:
	packaging/uninstall.sh "$(DESTDIR)$(call expanded,$(PREFIX))"

ifeq ($(shell uname),Darwin)
package: package-macos
else ifdef MSYSTEM
package: package-windows
else
package: package-deb package-linux package-windows
endif

# Named, because a bare pattern would also claim package-lock.json.
$(PACKAGES): package-%: setup-package-% kiln $(NODE_MODULES)
	packaging/package-$*.sh

clean:
	rm -rf bin build assets/loader/node_modules

setup-%:
	@packaging/setup.sh $*

$(NODE_MODULES): assets/loader/package-lock.json
	$(NPM) ci --no-audit --no-fund

$(WINE_PRNG): packaging/wine/bcryptprimitives.c
	mkdir -p build
	$(WINE) wine winecfg -v win10
	$(MINGW)-gcc -shared -o $@ $< -ladvapi32

build/tools/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# Most shells leave the tilde in PREFIX=~/.local as it is.
expanded = $(if $(filter ~/%,$(firstword $1)),$(subst ~/,$(HOME)/,$1),$1)
