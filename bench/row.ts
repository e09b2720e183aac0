/** A ratio of two things measured in the same run. It is met when it is at most its target, or with `isFloor` at least. */
export type Row = {
	readonly measure: string;
	readonly ratio: number;
	readonly target: number;
	readonly isFloor?: boolean;
};

const isMet = ({ratio, target, isFloor}: Row): boolean =>
	isFloor ? ratio >= target : ratio <= target;

const figure = (value: number) =>
	value.toLocaleString('en', {maximumSignificantDigits: value < 100 ? 2 : 3});

export const tableHead = '| measure | ratio | target | |\n| --- | --: | --: | --- |';

export const tableRow = (row: Row): string =>
	`| ${row.measure} | ${figure(row.ratio)} | ${row.isFloor ? '≥' : '≤'} ${row.target.toLocaleString('en', {maximumSignificantDigits: 3})} | ${isMet(row) ? 'met' : 'missed'} |`;
