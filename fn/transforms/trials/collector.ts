/** What Katib's pod webhook would do to a primary pod, done at build time. */
import type { CollectorPlan, StockCollector } from '../../plan/plan';
import { collectorFields } from '../../scripts/collector';
import { asText, at, isAbsent, isEmptyCollection, type Path } from '../../text/json';
import type { PodEditor } from './pod-editor';

export function addCollector(pod: PodEditor): void {
  const { editor, plan, trial } = pod;
  const { collector } = plan;
  const [owner] = trial.template.owners;
  if (!collector || !owner) return;
  const declared = [...owner.collectorPath, 'collector'];
  editor.set([...declared, 'kind'], 'Push');
  if (collector.sharesProcesses) editor.set(pod.spec('shareProcessNamespace'), true);
  if (collector.suggestionVolume) {
    pod.declareTrialName();
    pod.addVolume(collector.suggestionVolume);
  }
  for (const volume of collector.volumes) pod.addVolume(volume);
  if (collector.stock) addStock(pod, collector, collector.stock);
  else copyCustom(pod, collector, [...declared, 'customCollector']);
  if (collector.graceSeconds !== undefined)
    editor.set(pod.spec('terminationGracePeriodSeconds'), collector.graceSeconds);
}

function addStock(
  pod: PodEditor,
  { isSidecar, securityContext, mounts }: CollectorPlan,
  stock: StockCollector,
): void {
  const { name, image, imagePullPolicy, env, resources } = stock;
  pod.declareTrialName();
  pod.addContainer(isSidecar ? 'initContainers' : 'containers', {
    name,
    image,
    ...(imagePullPolicy !== undefined && { imagePullPolicy }),
    ...(isSidecar && { restartPolicy: 'Always' }),
    ...collectorFields(stock),
    ...(env.length > 0 && { env }),
    ...(!isEmptyCollection(resources) && { resources }),
    ...(!isEmptyCollection(securityContext) && { securityContext }),
    volumeMounts: mounts,
  });
}

function copyCustom(pod: PodEditor, { securityContext, mounts }: CollectorPlan, from: Path): void {
  const { editor } = pod;
  const path = pod.placeFor('containers', asText(editor.get([...from, 'name'])));
  editor.transfer('copy', from, path);
  const list = [...path, 'volumeMounts'];
  for (const mount of mounts) {
    if (!editor.list(list).some((own) => at(own, 'mountPath') === mount.mountPath))
      editor.append(list, mount);
  }
  const context = [...path, 'securityContext'];
  if (isAbsent(editor.get(context)) && !isEmptyCollection(securityContext))
    editor.set(context, securityContext);
}
