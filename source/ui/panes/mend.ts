import {printable} from '../../base/printable.js';
import {describeTrial} from '../../check/example-faults.js';
import {count} from '../../explain/words.js';
import {patchOf, type PatchLine} from '../../fix/patch.js';
import {describeCost, describeProof, explainUnmended} from '../../fix/proof-words.js';
import {hasMend, mendingOf, runsAround, type Mending} from '../../session/mending.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Pane, type PaneContent, type Scene, type Size} from '../pane.js';
import {bold, fit, muted, span, type Line} from '../text/line.js';
import {centred, spaced, wrap} from '../text/wrap.js';
import {endGridPane} from './comparison.js';

/** Green and red are host states here, so a diff goes by weight and by its own marks. */
function patchLine({kind, text}: PatchLine, width: number): Line[] {
	const shown = printable(text.trimEnd());
	switch (kind) {
		case 'file': {
			return shown.startsWith('+++') ? [[bold(shown.replace('+++ b/', ''), 'accent')]] : [];
		}

		case 'added': {
			return [fit([{text: shown, tone: 'changed', isBold: true}], width)];
		}

		default: {
			return [fit([span(shown, kind === 'kept' ? undefined : 'faint')], width)];
		}
	}
}

const mendLines = memoizeRecent(({fix}: Mending, width: number): Line[] => {
	const {draft} = fix.proof;
	const prose = (texts: readonly string[]) =>
		texts.flatMap(text => wrap([span(printable(text))], width));
	return spaced([
		draft.mends.flatMap(({did}) => did).flatMap(text => wrap([bold(printable(text))], width)),
		// The lines that a new block only indents would bury those that it adds.
		patchOf(draft, {ignoreWhitespace: true}).lines.flatMap(line => patchLine(line, width)),
		[[bold('Proof')], ...prose(describeProof(fix))],
		[[bold('Price')], ...prose(describeCost(fix))],
	]);
});

function waitingLines({fix, finding}: Mending): Line[] {
	const {sweeps, share} = fix.progress;
	if (fix.isFinished) {
		return [[bold(printable(finding.title))], [span(printable(explainUnmended(fix, finding)))]];
	}

	const progress = sweeps > 0 ? `Proving it: sweep ${sweeps}, ${Math.floor(share * 100)}%` : '';
	return [[bold('Looking for the smallest mend…')], [muted(progress)]];
}

export function mendPane({session}: Scene, room: Size): PaneContent {
	const mending = mendingOf(session);
	if (!mending || !hasMend(mending)) {
		const lines = mending ? waitingLines(mending) : [[muted('Choose a finding on the sweep.')]];
		return {title: 'The mend', ...rowsOf(centred(lines, room))};
	}

	const {faultsTried} = mending.fix.proof.after;
	return {
		title: 'The mend',
		note: [muted(`proved with ${count(faultsTried, 'fault')}`)],
		...rowsOf(mendLines(mending, room.width)),
	};
}

/** How the finding's fault ends, without the mend or with it. */
export const mendGridPane =
	(side: 'Before' | 'After'): Pane =>
	(scene, room) => {
		const mending = mendingOf(scene.session)!;
		const [before, after] = runsAround(mending);
		const session = {...scene.session, timeline: after, previous: {timeline: before, change: ''}};
		const {example} = mending.finding;
		const premise = example ? `if ${describeTrial(example)}` : 'with no fault';
		const {exitCode} = (side === 'Before' ? before : after).ending!;
		return {
			...endGridPane(side)({...scene, session}, room),
			title: side,
			subtitle: undefined,
			note: [muted(`exit ${exitCode}`)],
			footnote: side === 'Before' ? [muted(premise)] : undefined,
		};
	};
