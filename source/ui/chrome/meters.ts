import {formatNumber} from '../../explain/words.js';
import {budgetAt} from '../../timeline/step-counts.js';
import type {Scene} from '../pane.js';
import {bold, muted, span, widthOf, type Line} from '../text/line.js';
import {meter} from '../text/meter.js';

export function gaugeLine(
	{
		moment: {
			gauge: {total, serving, failedServing},
		},
	}: Scene,
	barWidth: number,
): Line {
	const bar = meter(
		[
			{value: serving, tone: 'in-service'},
			{value: failedServing, tone: 'failed'},
		],
		Math.max(1, total),
		barWidth,
	);
	const figure = formatNumber(serving).padStart(formatNumber(total).length);
	const failed =
		failedServing > 0 ? [span(` +${formatNumber(failedServing)} failed`, 'failed')] : [];
	return [
		muted('serving '),
		...bar,
		bold(` ${figure}`),
		muted(` of ${formatNumber(total)}`),
		...failed,
	];
}

/** The batch's failures against max_fail_percentage, in the fullest wording that fits. */
export function budgetLine({moment}: Scene, width: number): Line {
	const budget = budgetAt(moment);
	// any_errors_fatal fails the whole batch, which would read as 100% of it having failed.
	if (!budget || (moment.isEnd && moment.timeline.ending?.stop?.rule === 'fatal')) {
		return [];
	}

	const {failed, size, limit, exceeded} = budget;
	const share = size === 0 ? 0 : (failed * 100) / size;
	const bar = (cells: number) =>
		meter([{value: share, tone: exceeded ? 'failed' : 'drained'}], limit || 1, cells);
	// Close to the limit, a third digit tells which side of it the share is on.
	const digits = share === 100 || Math.round(share) === limit ? 3 : 2;
	const figure = [
		bold(` ${Number(share.toPrecision(digits))}%`, exceeded ? 'failed' : undefined),
		muted(` of ${limit}%`),
	];
	const wordings = [
		[muted('failure budget '), ...bar(10), ...figure],
		[muted('failure budget '), ...bar(5), ...figure],
		[muted('budget '), ...bar(5), ...figure],
		[muted('budget'), ...figure],
	];
	return wordings.find(wording => widthOf(wording) <= width) ?? [];
}
