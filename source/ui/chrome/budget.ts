import {formatNumber} from '../../explain/words.js';
import {clamp} from '../../session/binding.js';
import {budgetAt} from '../../timeline/step-counts.js';
import type {Scene} from '../pane.js';
import {bold, muted, widthOf, type Line} from '../text/line.js';
import {meter} from '../text/meter.js';

/** The batch's failures against max_fail_percentage, in the fullest wording that fits. */
export function budgetLine({moment}: Scene, width: number): Line {
	const budget = budgetAt(moment);
	// any_errors_fatal fails the whole batch, which would read as all of it having failed.
	if (!budget || (moment.isEnd && moment.timeline.ending?.stop?.rule === 'fatal')) {
		return [];
	}

	const {failed, size, limit, allowed, exceeded} = budget;
	const tone = exceeded ? 'failed' : undefined;
	const bar = (most: number) =>
		meter(
			[{value: failed, tone: tone ?? 'caution'}],
			Math.max(1, allowed),
			clamp(allowed, 1, most),
		);
	const figures = [
		bold(` ${formatNumber(failed)} failed`, tone),
		muted(`, ${formatNumber(allowed)} allowed`),
	];
	const rule = muted(` (${limit}% of ${formatNumber(size)})`);
	const rest = bold(
		exceeded ? ' blown' : ` ${formatNumber(Math.max(0, allowed - failed))} left`,
		tone,
	);
	const used = bold(` ${formatNumber(failed)} of ${formatNumber(allowed)} used`);
	const wordings = [
		[muted('failure budget '), ...bar(10), ...figures, rule],
		[muted('failure budget '), ...bar(5), ...figures],
		[muted('budget '), ...bar(5), ...figures],
		[muted('budget '), ...bar(3), exceeded ? rest : used],
		[muted('budget '), ...bar(3), rest],
		[muted('budget'), rest],
	];
	return wordings.find(wording => widthOf(wording) <= width) ?? [];
}
