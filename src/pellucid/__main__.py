from pellucid.cli import main

main(prog_name="pellucid")
