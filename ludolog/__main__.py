from ludolog.cli import main

main()
