global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tickstone
    dns_sd_configs:
      # A name gives every container of that service. Add tick-2 and duel-2 here for a second world.
      - names: [tick, world, store, duel, gateway]
        type: A
        port: 7390
        refresh_interval: 5s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
