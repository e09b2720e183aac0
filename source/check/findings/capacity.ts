import {stepName} from '../../explain/results.js';
import {count, formatNumber, hostsDo, joinSentences} from '../../explain/words.js';
import type {Host} from '../../project/project.js';
import type {FindingRule} from '../finding-rule.js';
import {hasDroppedOut} from '../host-failures.js';

export const capacity: FindingRule = {
	kind: 'capacity',
	meaning: 'Fewer hosts serve than --min-serving allows.',
	scope: 'fleet',
	mark: {glyph: '▼', tone: 'drained'},

	detect({timeline}, {minServing = 0}) {
		const series = minServing > 0 ? timeline.capacity() : [];
		let lowest = 0;
		for (const [position, serving] of series.entries()) {
			lowest = serving < series[lowest]! ? position : lowest;
		}

		if ((series[lowest] ?? Infinity) >= minServing) {
			return [];
		}

		const moment = timeline.at(lowest);
		const isMissing = (host: Host) =>
			!moment.isServing(host) || moment.isDown(host) || hasDroppedOut(moment, host);
		const hosts = timeline.fleet.filter(host => isMissing(host));
		return hosts.length > 0 ? [{reason: 'too-few', step: moment.step, hosts}] : [];
	},

	canSpare(healthy, {minServing = 0}, known) {
		// Where hosts do not go in step, the loss of one changes when the others are out.
		const isLockstep = healthy.source.plays.every(({strategy}) => strategy === 'linear');
		const hasSpare = known.length > 0 || healthy.capacity().every(serving => serving > minServing);
		return () => minServing === 0 || (isLockstep && hasSpare);
	},

	explain({run, harm: {step, hosts}, options: {minServing = 0}}) {
		const {serving, total} = run.at(step ? step.index + 1 : 0).gauge;
		const share = `${formatNumber(serving)} of ${count(total, 'host')}`;
		const when = step
			? `after ${stepName(step)} in batch ${formatNumber(step.batch.number + 1)}`
			: 'from the start';
		return joinSentences([
			`only ${share} ${serving === 1 ? 'serves' : 'serve'} ${when},`,
			`and the least allowed is ${formatNumber(minServing)}.`,
			`${hostsDo(hosts, 'is', 'are')} out.`,
		]);
	},

	advise: () => ({
		title: 'too few hosts serve',
		fix:
			'Lower serial, and stop at the first failure with max_fail_percentage: 0, ' +
			'so that lost hosts do not add up.',
		catch: 'The budget does not count unreachable hosts, and a stop strands the rest of its batch.',
	}),

	evidence: ({harm}) => ({lines: [{role: 'cause', at: harm.step?.batch.play.serial?.at}]}),
};
