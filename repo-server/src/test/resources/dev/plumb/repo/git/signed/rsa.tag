object b8c6aecfd355fb01909df8189d5ba225d735b275
type commit
tag v1
tagger tester <tester@example.com> 1798184389 +0000

Release
-----BEGIN PGP SIGNATURE-----

iQEzBAABCgAdFiEEDmS02Fv8LWwZEhwbZAqvvye9Q/IFAmW63wAACgkQZAqvvye9
Q/IqFggAkf7BwzKaNxcazxMijcHU/jNqWLCtX1862W8MZdcwnTHsrcHVhVUwh42Z
tgzOVbYW1lxyKCVMsXuvohHxjmJKXrftqzdDUSZEQ3UNKLxctLQm3vVgTzUK7Vw/
zw/CqiTmIue+CcYMC9Inmmxi2mQnGr4RrlGwDH6P61BVMLgIRsGXYpWck5fdVgz5
FHeF3Iq6ZVuHgsZ/FhwkKhMZbTs8Ns3JGWwRDA/Un+KpgjPYBZw3GS1ecyMpV+4m
SbJtc9pwiXPZrB3vuT4O8AZdv7+7Mho/r7587w/DQKik9Rbx/W13nFut8Kk43pqI
0LXBISaH3lxaT5igShs/ie6vAHY/wg==
=TiXj
-----END PGP SIGNATURE-----
