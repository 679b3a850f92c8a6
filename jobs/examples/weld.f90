! The cheapest welded cantilever that carries 6000 lb; the best costs 1.724852.
! gfortran -O2 -shared -fPIC weld.f90 -o weld.so
integer(c_int) function skerry_evaluate(state, points, count, dimension, outputs) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  type(c_ptr), value :: state
  integer(c_size_t), value :: count, dimension
  real(c_double), intent(in) :: points(dimension, count)
  real(c_double), intent(out) :: outputs(6, count)
  real(c_double), parameter :: load = 6000, span = 14, young = 30d6, rigidity = 12d6
  real(c_double) :: radius, direct, torsion, shear, buckling
  integer(c_size_t) :: i

  do i = 1, count
    associate (h => points(1, i), l => points(2, i), t => points(3, i), b => points(4, i))
      radius = sqrt(l**2 + (h + t)**2) / 2
      direct = load / (sqrt(2d0) * h * l)
      torsion = load * (span + l / 2) * radius / (sqrt(8d0) * h * l * (l**2 / 12 + (h + t)**2 / 4))
      shear = sqrt(direct**2 + direct * torsion * l / radius + torsion**2)
      buckling = 4.013d0 * young * t * b**3 / (6 * span**2) &
                 * (1 - t / (2 * span) * sqrt(young / (4 * rigidity)))
      outputs(1, i) = 1.10471d0 * h**2 * l + 0.04811d0 * t * b * (span + l)
      ! Each constraint is met where it is 0 or less.
      outputs(2, i) = shear / 13600 - 1
      outputs(3, i) = 6 * load * span / (b * t**2) / 30000 - 1
      outputs(4, i) = 4 * load * span**3 / (young * t**3 * b) / 0.25d0 - 1
      outputs(5, i) = 1 - buckling / load
      outputs(6, i) = h - b
    end associate
  end do
  skerry_evaluate = 0
end function
