import type { Config } from '../../config/config';
import type { PodEditor } from './pod-editor';

/** As native sidecars, helpers are stopped by the kubelet when training ends. */
export function addSidecars(pod: PodEditor, { sidecars }: Config): void {
  const { editor, plan } = pod;
  if (!plan.pod.spec) return;
  for (const name of plan.pod.containers.keys()) {
    if (!plan.sidecars.includes(name) || !sidecars.promote.includes(name)) continue;
    const list = pod.spec('initContainers');
    const path = [...list, editor.list(list).length];
    editor.transfer('move', pod.container(name), path);
    editor.set([...path, 'restartPolicy'], 'Always');
  }
  for (const container of sidecars.add)
    pod.addContainer('initContainers', { ...container, restartPolicy: 'Always' });
}
