from native_host.cli.app import main

main()
