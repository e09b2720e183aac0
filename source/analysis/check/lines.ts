import type {Position} from '../../base/position.js';
import type {Step} from '../../engine/steps.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {closes, pairLabel, parsePair} from '../pairs/half.js';
import type {Harm} from '../sweep/harms.js';
import type {Trials} from '../sweep/trials.js';
import type {Timeline} from '../timeline.js';

/** A line of the playbook, and its part in a finding. */
export type Line = {readonly at: Position; readonly role: 'cause' | 'out' | 'back' | 'handler' | 'fault'};

export type OpenPair = {readonly out: Step; readonly back?: Task};

/** The step that took away what a harm leaves missing, and the task that was to give it back. */
export function openPairOf(run: Timeline, {kind, guard, hosts: [host]}: Harm): OpenPair | undefined {
	const open = host && run.at(Infinity).openPairsOf(host);
	const isOut = (step: Step, index: number) => step.outcomes[index]!.effects?.find(effect => effect.direction === 'out'
		&& (guard ? pairLabel(parsePair(effect.pair)) === guard : effect.affects === 'serving')
		&& (!host || ((effect.target ?? step.hosts[index]!.name) === host.name && open!.some(other => closes(effect, other)))));
	for (const step of ['stranded', 'left-out', 'guard-off'].includes(kind) ? run.steps.toReversed() : []) {
		const effect = step.hosts.map((_, index) => isOut(step, index)).find(Boolean);
		if (effect) {
			return {out: step, back: run.basis.wayBack.returnAfter(step, effect)};
		}
	}

	return undefined;
}

export const handlersLostOn = ({chronicle}: Timeline, host: Host): Task[] =>
	chronicle.rulings.flatMap(({decision}) => decision.rule === 'handler-lost' && decision.hosts.includes(host) ? [decision.handler] : []);

/** Each line once, and the one to mend first. */
export function linesOf(run: Timeline, harm: Harm, trials?: Trials): Line[] {
	const pair = openPairOf(run, harm);
	const serial = harm.kind === 'capacity' ? harm.step?.batch.play.serial?.at : undefined;
	const lines: Array<Partial<Line>> = [
		{role: 'cause', at: harm.at ?? serial},
		{role: 'out', at: pair?.out.task.at},
		{role: 'back', at: pair?.back?.at},
		{role: 'handler', at: harm.kind === 'lost-handler' ? handlersLostOn(run, harm.hosts[0]!)[0]?.at : undefined},
		{role: 'fault', at: trials?.step.task.at},
	];
	const placed = lines.filter((line): line is Line => line.at !== undefined);
	const distinct = placed.filter(({at}, index) => placed.findIndex(other => other.at.file.path === at.file.path && other.at.line === at.line) === index);
	return distinct.length > 0 ? distinct : [{role: 'cause', at: (harm.step?.batch.play.play ?? run.project.plays[0]!).at}];
}

export const textAt = ({file, line}: Position): string => file.text.split(/\r\n?|\n/, line)[line - 1]?.trim() ?? '';
