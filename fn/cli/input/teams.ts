/** A repository may have a folder for each team, with a config in each. */
import { dirname, resolve, sep } from 'node:path';
import { KIND } from '../../config/schema';
import { type Input, objectsIn } from '../../krm/stream';
import { groupBy } from '../../text/groups';

/**
 * The inputs by the nearest folder above them that has a config, where there are several such. Files
 * under none of them form one more group.
 */
export function byTeam(inputs: readonly Input[]): (readonly Input[])[] {
  const folderOf = ({ name }: Input) => dirname(resolve(name)) + sep;
  const candidates = inputs.filter(({ found, text }) => found && text.includes(KIND));
  if (candidates.length < 2) return [inputs];
  const configs = candidates.filter((input) =>
    objectsIn([input]).some(({ kind }) => kind === KIND),
  );
  const homes = [...new Set(configs.map(folderOf))].sort(
    (left, right) => right.length - left.length,
  );
  if (homes.length < 2) return [inputs];

  const teams = groupBy(inputs, (input) =>
    input.found ? homes.find((home) => folderOf(input).startsWith(home)) : undefined,
  );
  const hasManifests = (files: readonly Input[]) =>
    files.some((file) => objectsIn([file]).some(({ isLocal }) => !isLocal));
  // A team may have no sweep at present. But if none has, the configs are for files that are elsewhere.
  const isTeams = homes.some((home) => hasManifests(teams.get(home) ?? []));
  return isTeams ? [...teams.values()].filter(hasManifests) : [inputs];
}
