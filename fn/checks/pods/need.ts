/** What a pod lacks to be admitted to its namespace, and the sentence that says so. */
import { groupBy } from '../../text/groups';

export interface Need {
  /** The name of a container, or "the pod". */
  part: string;
  /** Completes the words "the container needs ...". */
  what: string;
}

/**
 * For example: "In the trial's pod, trainer and logger need limits.cpu; the pod needs no hostPath
 * volumes". Parts that need the same things are named together. Empty if nothing is needed.
 */
export function describeNeeds(podDescription: string, needs: Iterable<Need>): string {
  const needsByPart = groupBy(needs, ({ part }) => part);
  const listNeeds = (part: string) =>
    [...new Set(needsByPart.get(part)?.map(({ what }) => what))].join(', ');
  const partsByNeeds = groupBy(needsByPart.keys(), listNeeds);
  const clauses = [...partsByNeeds].map(([needed, parts]) => {
    const verb = parts.length > 1 ? 'need' : 'needs';
    return `${parts.join(' and ')} ${verb} ${needed}`;
  });
  return clauses.length > 0 ? `In ${podDescription}, ${clauses.join('; ')}` : '';
}
