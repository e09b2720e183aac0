import {printable} from '../../base/printable.js';
import {count, formatNumber, joinSentences} from '../../explain/words.js';
import type {Fix} from '../../fix/fix.js';
import {keyOf} from '../../fix/hazards.js';
import type {Patch, PatchLine} from '../../fix/patch.js';
import {
	describeCost,
	describeFinding,
	describeProof,
	explainUnmended,
	movedReferences,
} from '../../fix/proof-words.js';
import {lineText} from '../../ui/text/line.js';
import {wrap} from '../../ui/text/wrap.js';
import type {CheckReport, ReportedFinding} from '../check/report.js';

export type FixReport = {
	readonly fix: Fix;
	readonly patch: Patch;
	readonly before: CheckReport;
	readonly after: CheckReport;
	readonly isWritten: boolean;
};

const width = 100;

const colours: Readonly<Partial<Record<PatchLine['kind'], string>>> = {
	file: '1',
	place: '36',
	added: '32',
	removed: '31',
};

/** For a terminal. Anything else gets the patch byte for byte, so that it can be applied. */
export const shownPatch = ({lines}: Patch, hasColour: boolean): string[] =>
	lines.map(({kind, text}) => {
		const shown = printable(text.trimEnd());
		return hasColour && colours[kind]
			? `\u001B[${colours[kind]}m${shown}\u001B[0m\n`
			: `${shown}\n`;
	});

const indented = (text: string, depth = 2) =>
	wrap([{text: printable(text)}], width - depth).map(line => ' '.repeat(depth) + lineText(line));

const section = (title: string, rows: readonly string[]) =>
	rows.length > 0 ? [[title, ...rows]] : [];

const failing = ({findings}: CheckReport) => findings.filter(({failsBuild}) => failsBuild);

function mendedIn({before, after}: FixReport): ReportedFinding[] {
	const left = new Set(failing(after).map(finding => keyOf(finding)));
	return failing(before).filter(finding => !left.has(keyOf(finding)));
}

export function summaryOf(report: FixReport): string {
	const {fix, before, after, isWritten} = report;
	const files = count(fix.proof.draft.changes.size, 'file');
	const [had, mended] = [failing(before).length, mendedIn(report).length];
	if (had === 0) {
		return `Nothing to mend. ${before.summary}`;
	}

	const findings = `${count(had, 'finding')} that ${had === 1 ? 'fails' : 'fail'} the build`;
	return joinSentences([
		mended === 0 && `No mend was proved, and there ${had === 1 ? 'is' : 'are'} still ${findings}.`,
		mended > 0 && `${isWritten ? 'Mended' : 'This mends'} ${formatNumber(mended)} of ${findings}.`,
		mended > 0 && (isWritten ? `Wrote ${files}.` : `Add --write to change ${files}.`),
		`Exit code ${after.exitCode}.`,
	]);
}

/** The proof, which goes to standard error so that standard output is the patch alone. */
export function proofAsText(report: FixReport): string {
	const {fix, patch, after, isWritten} = report;
	const {mends} = fix.proof.draft;
	const rows = (texts: readonly string[]) =>
		mends.length > 0 ? texts.flatMap(text => indented(text)) : [];
	const asNote = (finding: ReportedFinding) => {
		const note = after.findings.find(other => keyOf(other) === keyOf(finding))?.note;
		return note ? indented(`It stays as a note. ${note}`, 4) : [];
	};

	const mended = mendedIn(report).flatMap(finding => [
		...indented(describeFinding(finding)),
		...asNote(finding),
	]);
	const left = failing(after).flatMap(finding => [
		...indented(describeFinding(finding)),
		...indented(explainUnmended(fix, finding), 4),
	]);
	const masking =
		'The diff shows secrets masked, so it cannot be applied. --write changes the real lines.';
	const paragraphs = [
		...section('Changes', rows(mends.flatMap(({did}) => did))),
		...section('Mended', mended),
		...section('Proof', rows(describeProof(fix))),
		...section('Price', rows(describeCost(fix))),
		...section('Lines that your flags and answers name', rows(movedReferences(fix))),
		...section('Not mended', left),
		...section(
			'Not examined',
			after.caveats.slice(0, 3).flatMap(({text}) => indented(text)),
		),
		[...(patch.isMasked && !isWritten ? [masking] : []), summaryOf(report)],
	];
	return paragraphs.map(paragraph => paragraph.join('\n')).join('\n\n');
}
