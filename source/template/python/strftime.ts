import {fail} from '../datum.js';

const months =
	'January February March April May June July August September October November December'.split(
		' ',
	);
const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const shorthands = new Map([
	['F', '%Y-%m-%d'],
	['T', '%H:%M:%S'],
	['X', '%H:%M:%S'],
	['R', '%H:%M'],
	['D', '%m/%d/%y'],
	['x', '%m/%d/%y'],
	['c', '%a %b %e %H:%M:%S %Y'],
]);

const expand = (format: string) =>
	format.replaceAll(/%(.)/g, (whole, code: string) => shorthands.get(code) ?? whole);
const digits = (value: number, count = 2) => String(value).padStart(count, '0');
const dayOfYear = (date: Date) =>
	Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / 86_400_000);

const writers: Readonly<Record<string, (date: Date, seconds: number) => string>> = {
	Y: date => String(date.getUTCFullYear()),
	y: date => digits(date.getUTCFullYear() % 100),
	m: date => digits(date.getUTCMonth() + 1),
	B: date => months[date.getUTCMonth()]!,
	b: date => months[date.getUTCMonth()]!.slice(0, 3),
	d: date => digits(date.getUTCDate()),
	e: date => String(date.getUTCDate()).padStart(2),
	j: date => digits(dayOfYear(date) + 1, 3),
	A: date => weekdays[date.getUTCDay()]!,
	a: date => weekdays[date.getUTCDay()]!.slice(0, 3),
	w: date => String(date.getUTCDay()),
	u: date => String(date.getUTCDay() || 7),
	U: date => digits(Math.floor((dayOfYear(date) + 7 - date.getUTCDay()) / 7)),
	W: date => digits(Math.floor((dayOfYear(date) + 7 - ((date.getUTCDay() + 6) % 7)) / 7)),
	H: date => digits(date.getUTCHours()),
	I: date => digits(date.getUTCHours() % 12 || 12),
	p: date => (date.getUTCHours() < 12 ? 'AM' : 'PM'),
	M: date => digits(date.getUTCMinutes()),
	S: date => digits(date.getUTCSeconds()),
	f: (_, seconds) => digits(Math.round((seconds - Math.floor(seconds)) * 1e6), 6),
	s: (_, seconds) => String(Math.floor(seconds)),
	z: () => '+0000',
	Z: () => 'UTC',
	'%': () => '%',
};

export function strftime(format: string, seconds: number): string {
	const date = new Date(Math.floor(seconds) * 1000);
	if (Number.isNaN(date.getTime())) {
		fail('The time is out of range');
	}

	return expand(format).replaceAll(/%(-?)(.)/g, (whole, isBare: string, code: string) => {
		const text = writers[code]?.(date, seconds) ?? whole;
		return isBare ? text.replace(/^[0 ]+(?=.)/, '') : text;
	});
}

const patterns: Readonly<Record<string, string>> = {
	Y: String.raw`\d{4}`,
	f: String.raw`\d{1,6}`,
	z: String.raw`Z|[+-]\d\d:?\d\d`,
	p: '[ap]m',
	...Object.fromEntries([...'ymdeHIMS'].map(code => [code, String.raw`\d\d?`])),
	...Object.fromEntries([...'aAbBZ'].map(code => [code, '[a-z]{3,9}'])),
};

function secondsFrom(fields: Readonly<Record<string, string | undefined>>): number {
	const number = (code: string, otherwise = 0) => Number(fields[code] ?? otherwise);
	const monthName = (fields.b ?? fields.B)?.toLowerCase();
	const year = fields.y ? number('y') + (number('y') < 69 ? 2000 : 1900) : number('Y', 1900);
	const month = monthName
		? months.findIndex(name => name.toLowerCase().startsWith(monthName))
		: number('m', 1) - 1;
	const hour = fields.I
		? (number('I') % 12) + (fields.p?.toLowerCase() === 'pm' ? 12 : 0)
		: number('H');
	const date = new Date(
		Date.UTC(year, month, number('d', number('e', 1)), hour, number('M'), number('S')),
	);
	const [, sign = '+', hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)/.exec(fields.z ?? '') ?? [];
	const offset = Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
	const exists =
		date.getUTCMonth() === month &&
		date.getUTCHours() === hour &&
		date.getUTCMinutes() === number('M');
	return exists ? date.getTime() / 1000 + Number(`0.${fields.f ?? 0}`) - offset : Number.NaN;
}

/** The time in `text`, as seconds since 1970. */
export function strptime(text: string, format: string): number {
	const seen = new Set<string>();
	const source = expand(format).replaceAll(/%(.)|\s+|\W/g, (whole, code?: string) => {
		if (code === undefined || code === '%') {
			return whole.trim() === '' ? String.raw`\s+` : `\\${whole.at(-1)}`;
		}

		const pattern = seen.has(code) ? undefined : patterns[code];
		seen.add(code);
		return pattern === undefined
			? fail(`'%${code}' is a bad directive in the format '${format}'`)
			: `(?<${code}>${pattern})`;
	});
	const match = new RegExp(`^${source}$`, 'i').exec(text);
	const seconds = match ? secondsFrom(match.groups ?? {}) : Number.NaN;
	return Number.isNaN(seconds)
		? fail(`The time '${text}' does not match the format '${format}'`)
		: seconds;
}
