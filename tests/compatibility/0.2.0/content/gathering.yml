resources:
  - {id: old_tree, name: Old tree, type: tree, respawnTicks: 30}
