SKERRY_INCLUDE ?= ../../include

all: vessel.so weld.so pipe

vessel.so: vessel.c
	$(CC) -O2 -shared -fPIC -I$(SKERRY_INCLUDE) $< -o $@

weld.so: weld.f90
	gfortran -O2 -shared -fPIC $< -o $@

pipe: pipe.f90
	gfortran -O2 $< -o $@
