import {cached} from '../base/cached.js';
import {formatPosition} from '../base/position.js';
import {membersOf} from '../project/inventory/host-lists.js';
import type {Host} from '../project/project.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Detected, DetectOptions, FindingRule, Harm} from './finding-rule.js';
import {findingRules} from './findings/index.js';

/** What a faulty run is judged against. */
export type Baseline = DetectOptions & {
	/** What is wrong even with no fault. */
	readonly known: readonly Harm[];
};

const causeOf = (kind: string, {reason, subject, at}: Detected) =>
	`${kind} ${subject ?? reason}${at ? ` ${formatPosition(at)}` : ''}`;

/** The part of a harm that the healthy run does not have too. */
function newsIn(harm: Harm, rule: FindingRule, known: readonly Harm[]): Harm | undefined {
	const repeated = known.filter(old => rule.repeats?.(harm, old) ?? old.cause === harm.cause);
	if (repeated.length === 0) {
		return harm;
	}

	const isNew = (host: Host) => !repeated.some(old => membersOf(old.hosts).has(host));
	const hosts = rule.scope === 'host' ? harm.hosts.filter(host => isNew(host)) : [];
	return hosts.length > 0 ? {...harm, hosts} : undefined;
}

/** Runs a timeline to its end, and gives one harm for each cause that is new to the baseline. */
export function harmsIn(
	timeline: Timeline,
	baseline: Baseline,
	rules: readonly FindingRule[] = findingRules,
): Harm[] {
	const end = timeline.at(Infinity);
	const harms = new Map<string, Harm & {hosts: Host[]}>();
	for (const rule of rules) {
		const {kind} = rule;
		const known = baseline.known.filter(harm => harm.kind === kind);
		for (const detected of rule.detect(end, baseline)) {
			const harm = newsIn({...detected, kind, cause: causeOf(kind, detected)}, rule, known);
			if (harm) {
				const {hosts} = cached(harms, harm.cause, () => ({...harm, hosts: []}));
				for (const host of harm.hosts) {
					hosts.push(host);
				}
			}
		}
	}

	return [...harms.values()];
}
