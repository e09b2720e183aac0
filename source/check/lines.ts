import type {Position} from '../base/position.js';
import type {Effect, Step} from '../engine/index.js';
import type {Task} from '../project/playbook.js';
import type {Host} from '../project/project.js';
import type {Moment} from '../timeline/moment.js';
import {closes, pairLabel, parsePair} from '../pairs/half.js';
import type {Harm} from './sweep/harms.js';
import type {Trials} from './sweep/trials.js';
import type {Timeline} from '../timeline/timeline.js';

/** A line of the playbook, and its part in a finding. */
export type FindingLine = {
	readonly at: Position;
	readonly role: 'cause' | 'out' | 'back' | 'handler' | 'fault';
};

export type OpenPair = {readonly out: Step; readonly back?: Task};

type Missing = Pick<Harm, 'kind' | 'hosts' | 'guard' | 'step'>;

const effectsOn = ({outcomes, hosts}: Step, host?: Host): Effect[] =>
	outcomes.flatMap(({effects = []}, index) =>
		effects.filter(({target}) => !host || (target ?? hosts[index]!.name) === host.name),
	);

/** Of several, a pool says more than a stopped service. */
function missingPair(end: Moment, {guard, hosts: [host]}: Missing): (effect: Effect) => boolean {
	if (guard !== undefined) {
		return ({pair}) => pairLabel(parsePair(pair)) === guard;
	}

	const open = end.openPairsOf(host!).filter(({affects}) => affects === 'serving');
	const chosen = open.find(({pair}) => parsePair(pair).family !== 'service') ?? open[0];
	return ({pair}) => pair === chosen?.pair;
}

/** The return step that the harm came about at, or else the next one. */
function returnFor(
	{model: {returnPaths}}: Timeline,
	step: Step | undefined,
	{step: out, effect}: {step: Step; effect: Effect},
): Task | undefined {
	return step && returnPaths.isReturn(step.task, effect)
		? step.task
		: returnPaths.returnAfter(step ?? out, effect);
}

/** The step that took away what a harm leaves missing, and the task that was to give it back. */
export function openPairOf(run: Timeline, harm: Missing): OpenPair | undefined {
	if (!['stranded', 'left-out', 'guard-off'].includes(harm.kind)) {
		return undefined;
	}

	const isMissing = missingPair(run.at(Infinity), harm);
	let taken: {step: Step; effect: Effect} | undefined;
	for (const step of run.steps) {
		for (const effect of effectsOn(step, harm.hosts[0])) {
			if (effect.direction === 'out' && isMissing(effect)) {
				taken ??= {step, effect};
			} else if (effect.direction === 'back' && taken && closes(effect, taken.effect)) {
				taken = undefined;
			}
		}
	}

	return taken && {out: taken.step, back: returnFor(run, harm.step, taken)};
}

export const handlersLostOn = ({events}: Timeline, host: Host): Task[] =>
	events.decisions.flatMap(({decision}) =>
		decision.rule === 'handler-lost' && decision.hosts.includes(host) ? [decision.handler] : [],
	);

/** Each line once, and the one to mend first. */
export function linesOf(run: Timeline, harm: Harm, trials?: Trials): FindingLine[] {
	const pair = openPairOf(run, harm);
	const serial = harm.kind === 'capacity' ? harm.step?.batch.play.serial?.at : undefined;
	const lines: Array<Partial<FindingLine>> = [
		{role: 'cause', at: harm.at ?? serial},
		{role: 'out', at: pair?.out.task.at},
		{role: 'back', at: pair?.back?.at},
		{
			role: 'handler',
			at: harm.kind === 'lost-handler' ? handlersLostOn(run, harm.hosts[0]!)[0]?.at : undefined,
		},
		{role: 'fault', at: trials?.step.task.at},
	];
	const placed = lines.filter((line): line is FindingLine => line.at !== undefined);
	const distinct = placed.filter(
		({at}, index) =>
			placed.findIndex(
				other => other.at.file.path === at.file.path && other.at.line === at.line,
			) === index,
	);
	return distinct.length > 0
		? distinct
		: [{role: 'cause', at: (harm.step?.batch.play.play ?? run.project.plays[0]!).at}];
}
