import path from 'node:path';
import {formatClock, formatNumber} from '../../analysis/sentences/words.js';
import {printable} from '../../base/printable.js';
import {keywordText} from '../../session/menus/settings.js';
import {viewNames} from '../../session/session.js';
import {shown} from '../../session/task-label.js';
import {Lines} from '../lines.js';
import {progressIn, taskListOf} from '../panes/task-list.js';
import type {Scene} from '../sheet.js';
import {
	bold, firstThatFits, join, joinWhatFits, muted, space, span, spread, widthOf, type Line,
} from '../text/line.js';
import {legendHeight} from './legend.js';
import {budgetLine, gaugeLine} from './meters.js';

const outOf = (word: string, part: number, whole: number): Line => [muted(`${word} `), bold(formatNumber(part)), muted(` of ${formatNumber(whole)}`)];

export function progressParts({session, moment}: Scene): Line[] {
	const {batch, timeline, isEnd} = moment;
	const {done, total} = progressIn(taskListOf(moment));
	const exitCode = isEnd ? timeline.ending?.exitCode : undefined;
	const badge: Line = exitCode === undefined ? [] : [space(1), {text: ` exit ${exitCode} `, fill: exitCode === 0 ? 'in-service' : 'failed', isBold: true}];
	return [
		...session.isPlaying ? [[bold(`► ${session.speed}/s`, 'accent')]] : [],
		...batch ? [outOf('batch', batch.number + 1, batch.play.batches.length), outOf('task', done, total)] : [],
		[span(formatClock(moment.seconds)), ...badge],
	];
}

function titleLine(scene: Scene, width: number): Line {
	const {batch, timeline} = scene.moment;
	const brand: Line = [{text: ' rollscope ', fill: 'accent', isBold: true}, space(1)];
	const file = [muted(printable(timeline.setup.sources.playbooks.map(name => path.basename(name)).join(' ')))];
	const play = [bold(shown(timeline, batch?.play.name ?? 'no play'))];
	const place = batch && timeline.plays.length > 1 ? [muted(` (play ${batch.play.index + 1} of ${timeline.plays.length})`)] : [];
	const progress = join(progressParts(scene));
	const wordings = [[...brand, ...join([file, play]), ...place], [...brand, ...play, ...place], [...brand, ...play]];
	return spread(firstThatFits(wordings, width - widthOf(progress) - 2), progress, width);
}

/** The settings that shape the rollout. Those that the user changed stand out. */
function settingParts({session, moment: {rollout, timeline}}: Scene): Line[] {
	const {set = {}, forks, limit, tags, skipTags, check, startAtTask} = timeline.setup.options;
	const part = (text: string | false | undefined, isChanged: boolean): Line[] => text ? [[span(shown(timeline, text), isChanged ? 'accent' : 'muted')]] : [];
	const serial = keywordText(session, 'serial')?.replaceAll(/["']/g, '');
	const flags = Object.entries({
		limit, tags: tags?.join(','), 'skip-tags': skipTags?.join(','), forks, check: check && 'mode', 'start at': startAtTask,
	});
	return [
		...part(serial ? `serial ${serial}` : 'no serial', 'serial' in set),
		...part(rollout?.anyErrorsFatal && 'any_errors_fatal', 'any_errors_fatal' in set),
		...part(rollout?.maxFailPercentage !== undefined && `max_fail_percentage ${rollout.maxFailPercentage}`, 'max_fail_percentage' in set),
		...part(rollout?.strategy !== 'linear' && rollout?.strategy, 'strategy' in set),
		...part(rollout?.forceHandlers && 'force_handlers', 'force_handlers' in set),
		...flags.flatMap(([name, value]) => part(value ? `${name} ${value}` : undefined, true)),
	];
}

function tabsLine({session: {view, overlay}}: Scene, width: number): Line {
	const tabs = (isShort: boolean) => viewNames.flatMap((name, index): Line => name === view && overlay?.kind !== 'page'
		? [{
			text: ` ${index + 1} ${name} `, tone: 'accent', fill: 'surface', isBold: true, isUnderlined: true,
		}]
		: [span(` ${index + 1}`, 'faint'), muted(isShort ? ' ' : ` ${name} `)]);
	return firstThatFits([tabs(false), tabs(true)], width);
}

export function Header({scene, width}: {readonly scene: Scene; readonly width: number}) {
	const room = width - 2;
	const gauge = gaugeLine(scene, Math.min(40, Math.floor(width / 7)));
	const tabs = tabsLine(scene, room);
	// A legend of two rows has room for the budget beside it.
	const budget = legendHeight(scene, width) === 1 ? budgetLine(scene, room - widthOf(tabs) - 2) : [];
	const lines = [titleLine(scene, room), spread(joinWhatFits(settingParts(scene), room - widthOf(gauge) - 2), gauge, room), spread(tabs, budget, room)];
	return <Lines width={width} lines={lines.map(line => [space(1), ...line])}/>;
}
