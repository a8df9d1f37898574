/** A repository may have a folder for each team, with a config in each. `check` then checks each team's files by themselves. */
import { dirname, resolve, sep } from 'node:path';
import { CONFIG_KIND } from '../../config/schema';
import { type Input, objectsIn } from '../../krm/stream';
import { groupBy } from '../../text/groups';

/**
 * Groups the inputs by the nearest folder above them that has a config. Files under no such folder form
 * one more group. Unless at least two folders have a config, all inputs are one group.
 */
export function groupByTeam(inputs: readonly Input[]): (readonly Input[])[] {
  const folderOf = ({ name }: Input) => dirname(resolve(name)) + sep;
  // Searching the text first spares most runs from parsing any file here.
  const candidates = inputs.filter(
    ({ isFromFolder, text }) => isFromFolder && text.includes(CONFIG_KIND),
  );
  if (candidates.length < 2) return [inputs];
  const configFiles = candidates.filter((input) =>
    objectsIn([input]).some(({ kind }) => kind === CONFIG_KIND),
  );
  // With the longest paths first, the first folder that holds a file is the nearest one.
  const teamFolders = [...new Set(configFiles.map(folderOf))].sort(
    (left, right) => right.length - left.length,
  );
  if (teamFolders.length < 2) return [inputs];

  const teams = groupBy(inputs, (input) =>
    input.isFromFolder
      ? teamFolders.find((folder) => folderOf(input).startsWith(folder))
      : undefined,
  );
  const hasManifests = (files: readonly Input[]) =>
    files.some((file) => objectsIn([file]).some(({ isLocal }) => !isLocal));
  // One team may have no manifests at present. But if no team has any, the configs are meant for files elsewhere.
  const someTeamHasManifests = teamFolders.some((folder) => hasManifests(teams.get(folder) ?? []));
  return someTeamHasManifests ? [...teams.values()].filter(hasManifests) : [inputs];
}
