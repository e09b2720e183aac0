import {printable} from '../../base/printable.js';
import type {OutputLine} from '../../explain/playbook-output.js';
import {describePlace, describeShortfall} from '../../explain/services.js';
import {count, formatNumber} from '../../explain/words.js';
import {isOutage, isShort, worstFirst, type ServiceLevel} from '../../timeline/services/service.js';
import type {Timeline} from '../../timeline/timeline.js';
import {plain} from './batches.js';

/** Past these, the services that fared best are left out unless the run is verbose. */
const most = {rows: 8, alarms: 5};
const widestName = 40;

const lowestLevels = (timeline: Timeline) =>
	timeline.services.map(service => timeline.lowestOf(service)).sort(worstFirst);

const alarmOf = (level: ServiceLevel) => (isOutage(level) ? 'OUTAGE' : 'TOO FEW');

/** Each service with the fewest hosts that it ever had serving, worst first. */
export function serviceTable(timeline: Timeline, isVerbose: boolean): OutputLine[] {
	const levels = lowestLevels(timeline);
	const shown = isVerbose ? levels : levels.slice(0, most.rows);
	const longest = Math.max(0, ...new Set(shown.map(({service}) => printable(service.name).length)));
	const width = Math.min(widestName, Math.max('Services'.length - 2, longest));
	const rows = shown.map((level): OutputLine => {
		const {name, hosts, needs} = level.service;
		const figures = [hosts.length, needs, level.counted].map(figure =>
			formatNumber(figure).padStart(7),
		);
		const remarks = [
			isShort(level) && alarmOf(level),
			level.counted < hosts.length && describePlace(timeline, level),
		];
		return {
			text: `  ${printable(name).padEnd(width)}${figures.join('')}  ${remarks.filter(Boolean).join(' ')}`.trimEnd(),
			tone: isShort(level) ? 'failed' : 'plain',
		};
	});
	const rest = levels.length - shown.length;
	return rows.length === 0
		? []
		: [
				plain(''),
				{text: `${'Services'.padEnd(width + 2)}  hosts  needs lowest`, tone: 'heading'},
				...rows,
				...(rest > 0
					? [plain(`  ... and ${count(rest, 'more service')}; -v prints them all.`)]
					: []),
			];
}

/** A line for each service that went down or below its floor. They end the output, to be seen. */
export function serviceAlarms(timeline: Timeline): OutputLine[] {
	const short = lowestLevels(timeline).filter(level => isShort(level));
	const rest = short.length - most.alarms;
	return [
		...short
			.slice(0, most.alarms)
			.map(level => `${alarmOf(level)}: ${describeShortfall(timeline, level)}`),
		...(rest > 0 ? [`${count(rest, 'more service')} also had too few hosts.`] : []),
	].map(text => ({text, tone: 'failed'}));
}
