/**
 * Two things measured in the same run, in seconds or bytes. The row is met when their ratio is at
 * most its target, or with `isFloor` at least.
 */
export type Row = {
	readonly measure: string;
	readonly target: number;
	readonly isFloor?: boolean;
} & ({readonly seconds: Pair} | {readonly bytes: Pair});

type Pair = readonly [number, number];

const figure = (value: number, digits = 3) =>
	value.toLocaleString('en', {maximumSignificantDigits: digits});

const asTime = (seconds: number) =>
	seconds < 1 ? `${figure(seconds * 1000)} ms` : `${figure(seconds)} s`;

const asSize = (bytes: number) =>
	bytes < 1e6 ? `${figure(bytes / 1e3)} KB` : `${figure(bytes / 1e6)} MB`;

export const tableHead =
	'| measure | figures | ratio | target | |\n| --- | --: | --: | --: | --- |';

export function tableRow(row: Row): string {
	const {measure, target, isFloor} = row;
	const [pair, format] = 'seconds' in row ? [row.seconds, asTime] : [row.bytes, asSize];
	const ratio = pair[0] / pair[1];
	const isMet = isFloor ? ratio >= target : ratio <= target;
	const cells = [
		measure,
		pair.map(value => format(value)).join(' / '),
		figure(ratio, ratio < 10 ? 2 : 3),
		`${isFloor ? '≥' : '≤'} ${figure(target)}`,
		isMet ? 'met' : 'missed',
	];
	return `| ${cells.join(' | ')} |`;
}
