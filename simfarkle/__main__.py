from simfarkle.cli.app import main

main()
