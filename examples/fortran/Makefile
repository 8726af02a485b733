FC = gfortran

wave: wave.f90 stepprof.o
	$(FC) $(FFLAGS) -o $@ $^ $(shell pkg-config --libs stepprof)

stepprof.o: $(shell pkg-config --variable=fortran_source stepprof)
	$(FC) $(FFLAGS) -c $<
