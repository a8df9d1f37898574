import type { JsonMap } from '../text/json';

export const ISTIO_MODES = ['native', 'wrap', 'ambient', 'disabled', 'ignore'] as const;
export type IstioMode = (typeof ISTIO_MODES)[number];

/** A mode that cannot serve a template falls back to a later one in this list. */
export const COLLECTOR_MODES = ['native', 'container', 'webhook'] as const;
export type CollectorMode = (typeof COLLECTOR_MODES)[number];

export type PolicyVersion = 'v1' | 'v1beta1';

export interface NamespaceRule {
  name: string;
  istio?: 'enabled' | 'disabled' | 'ambient';
  revision?: string;
  katib?: boolean;
  labels?: Record<string, string>;
}

export interface Entrypoint {
  entrypoint?: string[];
  cmd?: string[];
}

/** The `spec` of a KatibHydrate with its defaults filled in. The schema describes each field. */
export interface Config {
  undoRecord: boolean;
  revert: boolean;
  rehydrate: string[];
  admissionPolicy: PolicyVersion | null;
  istio: {
    mode: IstioMode;
    overrideOptOut: boolean;
    workerBypass: string[];
    waitTimeoutSeconds: number;
    onTimeout: 'fail' | 'continue';
  };
  collector: {
    mode: CollectorMode;
    dbManager: string | null;
    route: 'auto' | 'mesh' | 'direct';
    reportTimeoutSeconds: number;
    registry: string | null;
    images: Partial<Record<string, string>>;
    resources: Partial<Record<string, JsonMap>>;
    securityContext: JsonMap | null;
    wrapCommand: boolean;
    waitAllProcesses: boolean | null;
  };
  arguments: 'auto' | 'shell' | 'exact';
  entrypoints: Record<string, Entrypoint>;
  sidecars: { add: (JsonMap & { name: string })[]; promote: string[] };
  namespaces: NamespaceRule[];
  webhooks: {
    pods: 'optOut' | 'ignore';
    experiments: 'ignore' | 'optOut';
    trialPods: 'call' | 'skip';
    failurePolicy: 'Fail' | 'Ignore' | null;
    exempt: { kind: string; name: string; namespace?: string }[];
  };
  order: { syncWaves: boolean; dependsOn: boolean };
  names: { hashSuffix: boolean };
  jobKinds: { group: string; kind: string; podTemplates: string[] }[];
  findings: { suppress: string[]; strict: boolean };
}
