! Stands in for a simulator that knows nothing of skerry: it reads pipe.nml and writes report.txt.
! gfortran -O2 pipe.f90 -o pipe
program pipe
  implicit none
  character(16) :: insulation
  integer :: layers, file
  double precision :: thickness, temperature, conductivity, price, outer, resistance
  double precision, parameter :: pi = acos(-1d0), inner = 0.05d0, film = 10, air = 20
  namelist /lagging/ insulation, layers, thickness, temperature

  open (newunit=file, file='pipe.nml', status='old')
  read (file, nml=lagging)
  select case (insulation)
  case ('wool');    conductivity = 0.045d0; price = 90
  case ('foam');    conductivity = 0.035d0; price = 110
  case ('aerogel'); conductivity = 0.018d0; price = 900
  case default;     error stop 'unknown insulation'
  end select
  conductivity = conductivity * (1 + 0.3d0 / layers)  ! each layer covers the seams below it
  outer = inner + thickness
  resistance = log(outer / inner) / (2 * pi * conductivity) + 1 / (2 * pi * outer * film)

  open (newunit=file, file='report.txt')
  write (file, '(a, d24.16)') 'cost', 0.3d0 * (temperature - air) / resistance &
                                      + price * pi * (outer**2 - inner**2) + 0.5d0 * layers
  write (file, '(a, f24.16)') 'surface', air + (temperature - air) / resistance / (2 * pi * outer * film)
end program
