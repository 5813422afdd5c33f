gimp_scripts += {}
