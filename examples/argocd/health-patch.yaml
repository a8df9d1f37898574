apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.kubeflow.org_Experiment: |
    local status = obj.status or {}
    local holds = {}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.status == "True" then
        holds[condition.type] = condition.message or condition.type
      end
    end

    local measured = (status.trialsSucceeded or 0) + (status.trialsEarlyStopped or 0)
    local counts = measured .. " of " .. (status.trials or 0) .. " trials have metrics, "
      .. (status.trialsFailed or 0) .. " failed, "
      .. (status.trialMetricsUnavailable or 0) .. " lost their metrics"

    if holds.Failed then
      return {status = "Degraded", message = holds.Failed .. ": " .. counts}
    elseif holds.Succeeded and measured == 0 then
      -- Katib calls a sweep a success once it has used up maxTrialCount, however its trials ended.
      return {status = "Degraded", message = "No trial gave a result: " .. counts}
    elseif holds.Succeeded then
      return {status = "Healthy", message = counts}
    end
    return {status = "Progressing", message = counts}
