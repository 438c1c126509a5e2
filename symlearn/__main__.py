from symlearn.cli import main

main()
