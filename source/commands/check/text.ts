import {describeAnsible} from '../../explain/ansible-in-use.js';
import type {Caveat} from '../../check/caveats.js';
import {sliceVerdicts} from '../../check/slices/slice-verdicts.js';
import type {Slice} from '../../check/slices/slices.js';
import {describeReach, describeTriggers} from '../../check/triggers.js';
import {asTyped} from '../../explain/command-line.js';
import {isPoolDrain} from '../../pairs/half.js';
import {describePairs} from '../../explain/inputs.js';
import {count, formatNumber, joinSentences, listNames, shorten} from '../../explain/words.js';
import type {Timeline} from '../../timeline/timeline.js';
import {cached} from '../../base/cached.js';
import {formatPosition} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {lineText} from '../../ui/text/line.js';
import {wrap} from '../../ui/text/wrap.js';
import type {TextOptions} from '../run/text.js';
import {quotedLine, type ReportedFinding, type CheckReport} from './report.js';

const width = 100;
const labelWidth = 12;
const widestPlace = 50;
const longestSource = 70;
const mostSlices = 8;
const mostGuesses = 3;
const mostTwins = 3;

const styles = {
	bold: '1',
	muted: '2',
	error: '1;31',
	warning: '1;33',
};
type Paint = (text: string, style: keyof typeof styles) => string;

const wrapped = (text: string, room = width - labelWidth) =>
	wrap([{text}], room).map(line => lineText(line));

/** Rows under one label, which only the first shows. */
const field = (label: string, rows: readonly string[], paint: Paint) =>
	rows.map(
		(row, index) =>
			(index === 0 ? paint(`  ${label}`.padEnd(labelWidth), 'muted') : ' '.repeat(labelWidth)) +
			row,
	);

function sourceRows(healthy: Timeline, {lines}: ReportedFinding): string[] {
	const places = lines.map(({at}) => formatPosition(at));
	const placeWidth = Math.max(
		0,
		...places.map(({length}) => length).filter(length => length <= widestPlace),
	);
	return lines.map(({at}, index) =>
		printable(
			`${places[index]!.padEnd(placeWidth)}  ${shorten(quotedLine(healthy, at), longestSource)}`,
		),
	);
}

const headingOf = ({kind, assumptions}: ReportedFinding) =>
	`${assumptions.length > 0 ? 'possible ' : ''}${kind}`;

/** The same hazard at another line needs no second telling. */
function twinRows(first: ReportedFinding, twins: readonly ReportedFinding[]): string[] {
	const rows = twins
		.slice(0, mostTwins)
		.flatMap(({id, title, lines, assumptions, reproduce}) => [
			printable(
				`${title === first.title ? formatPosition(lines[0]!.at) : title} ` +
					`(${assumptions.length > 0 ? 'possible, ' : ''}id ${id})`,
			),
			...(reproduce.length > 0 && asTyped(reproduce) !== asTyped(first.reproduce)
				? [`  ${asTyped(reproduce)}`]
				: []),
		]);
	return twins.length > mostTwins
		? [...rows, `... and ${formatNumber(twins.length - mostTwins)} more; -v prints them all.`]
		: rows;
}

/** The guards that one task sets are one hazard, and so are the services that one line harms. */
const hazardOf = ({kind, subject, reason, title, lines, failsBuild}: ReportedFinding) =>
	[failsBuild, ...(subject ? [reason, formatPosition(lines[0]!.at)] : [kind, title])].join(' ');

function groupTwins(findings: readonly ReportedFinding[], isVerbose: boolean): ReportedFinding[][] {
	const alike = new Map<string, ReportedFinding[]>();
	for (const finding of findings) {
		const key = isVerbose ? finding.id : hazardOf(finding);
		cached(alike, key, (): ReportedFinding[] => []).push(finding);
	}

	return [...alike.values()];
}

/** A line for each hazard. */
function noteRows(notes: readonly ReportedFinding[], paint: Paint): string[] {
	const rows = groupTwins(notes, false).map(([first, ...twins]) => {
		const more = twins.length > 0 ? ` and ${formatNumber(twins.length)} more` : '';
		const place = printable(`(${formatPosition(first!.lines[0]!.at)}${more})`);
		return `  ${headingOf(first!)}: ${printable(first!.title)} ${paint(place, 'muted')}`;
	});
	const hint = paint('do not fail the build; -v tells each in full.', 'muted');
	return rows.length > 0 ? [`${paint('Notes', 'bold')} ${hint}`, ...rows] : [];
}

function findingRows(
	healthy: Timeline,
	[first, ...twins]: readonly ReportedFinding[],
	isVerbose: boolean,
	paint: Paint,
): string[] {
	const finding = first!;
	const {id, title, why, fix, assumptions, reproduce, failsBuild, isAccepted, outgrown, note} =
		finding;
	return [
		[
			paint(`${headingOf(finding)}:`, failsBuild ? 'error' : 'warning'),
			paint(printable(title), 'bold'),
			paint(`(id ${id}${isAccepted ? ', accepted' : ''})`, 'muted'),
		].join(' '),
		...field('grown', outgrown ? wrapped(`It was accepted, but ${outgrown}.`) : [], paint),
		...field('note', note && !failsBuild && assumptions.length === 0 ? wrapped(note) : [], paint),
		...field('lines', sourceRows(healthy, finding), paint),
		...field('why', wrapped(why), paint),
		...field(
			'assumes',
			assumptions.slice(0, isVerbose ? undefined : 1).flatMap(text => wrapped(text)),
			paint,
		),
		...field('reproduce', reproduce.length > 0 ? [asTyped(reproduce)] : [], paint),
		...field(
			'triggers',
			[...describeTriggers(finding, isVerbose), ...describeReach(finding)].flatMap(text =>
				wrapped(text),
			),
			paint,
		),
		...field('likewise', twinRows(finding, twins), paint),
		...field('fix', wrapped(fix), paint),
		...field('catch', wrapped(finding.catch), paint),
	];
}

function describeDrains(healthy: Timeline): string {
	const {pairs} = healthy;
	const hasPool = pairs.recognised.some(({task}) =>
		pairs.halvesOf(task).some(half => isPoolDrain(half)),
	);
	return joinSentences([
		describePairs(healthy),
		!hasPool && 'That only stops a service: no drain from a pool or a cluster was recognised.',
	]);
}

function caveatRows(caveats: readonly Caveat[], isVerbose: boolean): string[] {
	const folded = isVerbose ? [] : caveats.filter(({kind}) => kind === 'assumed').slice(mostGuesses);
	const rows = caveats
		.filter(caveat => !folded.includes(caveat))
		.flatMap(({text}) => {
			const [reason, ...hints] = text.split('\n');
			return [...wrapped(reason!, width), ...hints];
		});
	const more = count(folded.length, 'more guess', 'more guesses');
	return folded.length > 0 ? [...rows, `... and ${more}; -v prints them all.`] : rows;
}

function causeOf({flag, value, verdict, missed, at, addTag}: Slice): string {
	const place = missed?.at ?? (verdict === 'empty' ? undefined : at);
	return `${flag} ${addTag} ${place ? formatPosition(place) : value}`;
}

/** Slices that go wrong in the same way are told once. */
function sliceRows(slices: readonly Slice[], isVerbose: boolean, paint: Paint): string[] {
	return sliceVerdicts
		.filter(verdict => isVerbose || verdict !== 'completes')
		.flatMap(verdict => {
			const alike = new Map<string, Slice[]>();
			for (const slice of slices.filter(slice => slice.verdict === verdict)) {
				cached(alike, isVerbose ? asTyped(slice.args) : causeOf(slice), (): Slice[] => []).push(
					slice,
				);
			}

			const groups = [...alike.values()].slice(0, isVerbose ? undefined : mostSlices);
			const hidden = [...alike.values()].slice(groups.length).flat().length;
			const rows = groups.flatMap(([first, ...rest]) => [
				paint(`  ${verdict}`.padEnd(labelWidth + 1), 'warning') +
					paint(asTyped(first!.args), 'bold'),
				...wrapped(
					joinSentences([
						first!.why,
						rest.length > 0 &&
							`Likewise with ${listNames(rest.map(({value}) => printable(value)))}.`,
					]),
				).map(row => ' '.repeat(labelWidth + 1) + row),
			]);
			return hidden > 0
				? [
						...rows,
						`  ... and ${count(hidden, 'more slice')} with that verdict; -v prints them all.`,
					]
				: rows;
		});
}

function pointToFix(findings: readonly ReportedFinding[]): string[] {
	const hasMend = findings.some(({failsBuild, mends}) => failsBuild && mends?.length);
	return hasMend
		? ['"rollscope fix", with the same arguments, looks for a diff and proves it.']
		: [];
}

export function checkAsText(
	{check: {healthy, slices}, findings, caveats, summary}: CheckReport,
	{isVerbose, hasColour}: TextOptions,
): string[] {
	const paint: Paint = (text, style) =>
		hasColour ? `\u001B[${styles[style]}m${text}\u001B[0m` : text;
	const open = findings.filter(({isAccepted}) => isVerbose || !isAccepted);
	const isFolded = ({note, failsBuild}: ReportedFinding) => !isVerbose && note && !failsBuild;
	const told = open.filter(finding => !isFolded(finding));
	const notes = open.filter(finding => isFolded(finding));
	const ofSlices = sliceRows(slices, isVerbose, paint);
	const paragraphs = [
		[
			...describeAnsible(healthy).flatMap(text => wrapped(text, width)),
			...(healthy.pairs.hasDrain ? wrapped(describeDrains(healthy), width) : []),
			...caveatRows(caveats, isVerbose).map(row => paint(row, 'warning')),
		],
		...groupTwins(told, isVerbose).map(twins => findingRows(healthy, twins, isVerbose, paint)),
		noteRows(notes, paint),
		findings
			.filter(({isAccepted}) => isAccepted && !isVerbose)
			.map(({kind, title, id}) =>
				paint(printable(`accepted ${kind}: ${title} (id ${id})`), 'muted'),
			),
		ofSlices.length > 0 ? [paint('Partial runs', 'bold'), ...ofSlices] : [],
		[...pointToFix(findings), paint(summary, 'bold')],
	];
	return [
		paragraphs
			.filter(rows => rows.length > 0)
			.map(rows => `${rows.join('\n')}\n`)
			.join('\n'),
	];
}
