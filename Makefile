ifneq ($(wildcard ../shared/data),)
export STEADYCLUST_DATA ?= $(abspath ../shared/data)
endif

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: install demo test test-cpp lint check sanitize check-arm64 check-mingw bindings \
  docs vignettes check-vignettes site bench clean

install:
	Rscript tools/install-packages.R package
	MAKEFLAGS=-j$(JOBS) R CMD INSTALL .

demo: install
	Rscript tools/install-packages.R demo
	Rscript tools/demo.R

test: install
	Rscript tools/install-packages.R test
	@Rscript tools/test.R $(FILTER)

test-cpp: install
	Rscript tools/install-packages.R test
	Rscript tools/test-cpp.R

lint:
	Rscript tools/install-packages.R package develop
	git ls-files '*.cpp' '*.h' '*.inc' | grep -v RcppExports | xargs clang-format --dry-run -Werror
	Rscript tools/lint.R
	tools/check-cpp.sh

check:
	Rscript tools/install-packages.R test
	MAKEFLAGS=-j$(JOBS) tools/check-package.sh

sanitize:
	MAKEFLAGS=-j$(JOBS) tools/sanitize.sh $(SANITIZER)

check-arm64:
	MAKEFLAGS=-j$(JOBS) tools/check-arm64.sh $(FILTER)

check-mingw:
	Rscript tools/install-packages.R package
	JOBS=$(JOBS) tools/check-mingw.sh

bindings:
	Rscript tools/generate-bindings.R

docs: bindings
	Rscript -e 'suppressPackageStartupMessages(roxygen2::roxygenise(load_code = "source"))'

vignettes: install
	Rscript tools/install-packages.R vignettes
	Rscript tools/knit-vignettes.R

check-vignettes:
	Rscript tools/knit-vignettes.R --check

site: install
	Rscript tools/install-packages.R site
	Rscript -e 'options(pkgdown.internet = FALSE); pkgdown::build_site(install = FALSE, preview = FALSE)'

bench: install
	Rscript tools/install-packages.R bench
	Rscript bench/run.R $(CASES)

clean:
	rm -rf build
	find src \( -name '*.[do]' -o -name '*.so' \) -delete
