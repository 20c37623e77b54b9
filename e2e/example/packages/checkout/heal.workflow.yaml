description: Makes the type check pass, with known fixes first and then an agent, if there is one.
tasks:
  - id: repair
    fix: { nx: typecheck }
