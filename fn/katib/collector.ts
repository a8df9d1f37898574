/** The collector as Katib's pod webhook would configure it. */
import { posix } from 'node:path';
import { type Json, listAt, scalarText, stringAt } from '../text/json';
import { collectorSourceField, DEFAULT_LOG_FILE, metricNames } from './defaults';
import type { TrialOwner } from './trial-owner';

export const EARLY_STOPPING_PORT = 6788;
export const METRICS_VOLUME = 'metrics-volume';

/** The collector kinds for which Katib ships an image, and rewrites the trainer's command. */
export const STOCK_COLLECTORS = ['StdOut', 'File', 'TensorFlowEvent'];

export function isStockCollector(kind: string): boolean {
  return STOCK_COLLECTORS.includes(kind);
}

/** StdOut and File both run Katib's file collector, the only one that applies early stopping rules. */
export function isFileCollector(kind: string): boolean {
  return kind === 'StdOut' || kind === 'File';
}

/** The name that Katib's webhook gives the collector's container. */
export function collectorName(kind: string): string {
  return isFileCollector(kind) ? 'metrics-logger-and-collector' : 'metrics-collector';
}

export interface MetricsLocation {
  /** The file or folder that the collector reads. */
  path: string;
  /** The folder that the collector shares with the primary container. */
  folder: string;
}

/** Where the trainer writes its metrics. Undefined if the collector has no path to read. */
export function metricsLocation(owner: TrialOwner): MetricsLocation | undefined {
  const { collectorKind, collectorSpec } = owner;
  const path =
    collectorKind === 'StdOut'
      ? DEFAULT_LOG_FILE
      : stringAt(collectorSourceField(collectorSpec, 'fileSystemPath', 'path'));
  if (path === undefined) return undefined;
  const isFile =
    collectorKind === 'Custom'
      ? collectorSourceField(collectorSpec, 'fileSystemPath', 'kind') === 'File'
      : collectorKind !== 'TensorFlowEvent';
  return { path, folder: isFile ? posix.dirname(posix.normalize(path)) : path };
}

/** The user's regular expressions, by which the collector finds metrics in lines of text. */
export function filtersOf(collectorSpec: Json | undefined): string[] {
  return listAt(collectorSpec, 'source', 'filter', 'metricsFormat').map(scalarText);
}

/**
 * Katib's default filter, changed so that a value must have a digit. Katib's own filter stores
 * `loss=nan` as an empty value, which stalls the search.
 */
export const NUMBERS_ONLY_FILTER = String.raw`([\w|-]+)\s*=\s*([+-]?(?:\d*\.)?\d+(?:[Ee][+-]?\d+)?)`;

interface FlagValues {
  trialName: string;
  dbManager: string;
  path: string | undefined;
  waitAll?: boolean | undefined;
}

/** The collector's flags, in the order in which Katib's webhook writes them. Empty ones are left out. */
export function collectorFlags(
  owner: TrialOwner,
  { trialName, dbManager, path, waitAll }: FlagValues,
): [flag: string, value: string][] {
  const { collectorKind, collectorSpec, objective } = owner;
  const formats = {
    StdOut: 'TEXT',
    File: scalarText(collectorSourceField(collectorSpec, 'fileSystemPath', 'format')),
  };
  const flags: [string, string | undefined][] = [
    ['-t', trialName],
    ['-m', metricNames(objective).join(';')],
    ['-o-type', stringAt(objective, 'type')],
    ['-s-db', dbManager],
    ['-path', path],
    ['-f', filtersOf(collectorSpec).join(';')],
    ['-format', stringAt(formats, collectorKind)],
    ['-w', waitAll?.toString()],
  ];
  return flags.flatMap(([flag, value]) => (value ? [[flag, value]] : []));
}
