# Each target installs what it lacks. CMake does the building; CMakePresets.json has the configurations.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV := build/venv
QEMU := qemu-aarch64 -L build-arm/root
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export RESEED_BINARY := $(CURDIR)/build/bin/reseed

# The wheel is built in a folder of its own, from the same sources: with ccache it compiles nothing twice.
ifneq ($(shell command -v ccache),)
export CMAKE_CXX_COMPILER_LAUNCHER := ccache
export CCACHE_BASEDIR := $(CURDIR)
export CXX
endif

# conda-forge's Firefox looks for GTK only where the system keeps it.
BROWSER_LIBRARIES := $(if $(wildcard $(CONDA_PREFIX)/bin/FirefoxApp),LD_LIBRARY_PATH=$(CONDA_PREFIX)/lib)

.PHONY: all demo test test-cpp test-python test-web test-r test-sanitized python wheel packages bench-programs lint format clean
.PHONY: test-arm test-arm-digests test-clang test-clang-digests arm-tools native-digests
.NOTPARALLEL:

all:
	@scripts/install_packages.sh build
	cmake --preset release --log-level=WARNING
	cmake --build build --target reseed

demo: all
	build/bin/reseed simulate -o build/demo/counts.h5 --force
	build/bin/reseed run build/demo/counts.h5 -o build/demo/out --force \
		--metadata build/demo/counts.metadata.tsv --annotation type --sample sample --condition condition

test: test-cpp test-python test-web test-r

test-cpp: all
	@scripts/install_packages.sh cpp-tests
	cmake --preset release -DRESEED_TESTS=ON --log-level=WARNING
	cmake --build build
	ctest --test-dir build --output-on-failure --parallel $(JOBS) --progress

test-python: all python
	@scripts/install_packages.sh r-tests
	$(VENV)/bin/pytest

test-web: all web/node_modules
	@scripts/install_packages.sh web-tests
	$(BROWSER_LIBRARIES) npm --prefix web run test$(addprefix :,$(RESEED_BROWSER))

test-r: all
	@scripts/install_packages.sh r-tests
	r/check.sh

test-sanitized:
	@scripts/install_packages.sh build cpp-tests
	cmake --preset sanitize --log-level=WARNING
	cmake --build build-sanitize
	ctest --test-dir build-sanitize --output-on-failure --parallel $(JOBS) --progress

test-arm: all test-arm-digests
	cmake --build build-arm
	ctest --test-dir build-arm --output-on-failure --parallel $(JOBS) --progress
	tests/portable/same_labels.sh $(RESEED_BINARY) $(QEMU) build-arm/bin/reseed

test-arm-digests: native-digests arm-tools
	cmake --preset arm --log-level=WARNING
	cmake --build build-arm --target digests
	$(QEMU) build-arm/bin/digests >build-arm/digests.txt
	diff build/digests.txt build-arm/digests.txt

test-clang: all test-clang-digests
	cmake --build build-clang
	ctest --test-dir build-clang --output-on-failure --parallel $(JOBS) --progress
	tests/portable/same_labels.sh $(RESEED_BINARY) build-clang/bin/reseed

test-clang-digests: native-digests
	@scripts/install_packages.sh clang
	cmake --preset clang --log-level=WARNING
	cmake --build build-clang --target digests
	build-clang/bin/digests >build-clang/digests.txt
	diff build/digests.txt build-clang/digests.txt

native-digests:
	@scripts/install_packages.sh build cpp-tests
	cmake --preset release -DRESEED_TESTS=ON --log-level=WARNING
	cmake --build build --target digests
	build/bin/digests >build/digests.txt

arm-tools: build-arm/root
	@scripts/install_packages.sh arm

build-arm/root: scripts/install_packages.sh
	scripts/arm_sysroot.sh $@

python: all $(VENV)
	$(VENV)/bin/pip install --quiet --no-build-isolation --config-settings=build-dir=build-wheel .

wheel: all $(VENV)
	rm -rf build/wheel dist/reseed-*.whl
	$(VENV)/bin/pip wheel --quiet --no-build-isolation --no-deps --config-settings=build-dir=build-wheel -w build/wheel .
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" auditwheel repair -w build/wheel/repaired build/wheel/reseed-*.whl
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" packaging/wheel_licences.sh build/wheel/repaired/reseed-*.whl dist

packages: wheel
	@scripts/install_packages.sh packages
	$(VENV)/bin/pyproject-build --sdist --no-isolation --outdir dist
	r/tarball.sh
	packaging/conda/make_channel.sh

bench-programs: all
	cmake --preset release -DRESEED_BENCH=ON --log-level=WARNING
	cmake --build build

lint: $(VENV) web/node_modules
	@scripts/install_packages.sh build cpp-tests lint
	scripts/lint.sh

format: $(VENV)
	git ls-files '*.cpp' '*.hpp' | xargs clang-format -i
	$(VENV)/bin/ruff format

clean:
	rm -rf build build-*/ dist

$(VENV): requirements-dev.txt
	@scripts/install_packages.sh python
	python3 -m venv $@
	$@/bin/pip install --quiet -r $<
	touch $@

web/node_modules: web/package-lock.json
	@scripts/install_packages.sh build
	npm --prefix web ci --ignore-scripts
	touch $@
