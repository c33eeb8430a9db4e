from reviewplan.cli.main import main

main()
