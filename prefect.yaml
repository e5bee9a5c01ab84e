# Registers lensgate's deployments with `prefect deploy --all`. See docs/service.md.
name: lensgate

# Workers run the installed package, so there is no code to fetch.
pull: []

definitions:
  work_pool: &work_pool
    name: lensgate
    job_variables:
      env:
        DO_NOT_TRACK: "1"
        PREFECT_SERVER_ANALYTICS_ENABLED: "false"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
        PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"
        PREFECT_LOGGING_LOGGERS_PREFECT_TASK_RUNS_LEVEL: CRITICAL

deployments:
  - name: review
    entrypoint: lensgate.flows.service.review:review
    work_pool: *work_pool

  - name: sweep
    entrypoint: lensgate.flows.service.sweep:sweep
    work_pool: *work_pool
    # It does nothing until it is given repositories, such as [https://github.com/acme/shop.git].
    parameters:
      repositories: []
      branches: []
      requests: false
    schedules:
      - cron: "0 * * * *"

  - name: retention
    entrypoint: lensgate.flows.service.retention:retention
    work_pool: *work_pool
    schedules:
      - cron: "30 3 * * *"
