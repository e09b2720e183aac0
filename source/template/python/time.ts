import {Callable, type Datum, Instance, fail} from '../datum.js';
import {Float} from '../values.js';
import {strftime} from './strftime.js';

const method = (run: (argument: Datum | undefined) => Datum) =>
	new Callable('method', ([argument]) => run(argument));
const microsecondsOf = (seconds: number) => Math.round((seconds - Math.floor(seconds)) * 1e6);
const fraction = (seconds: number) =>
	microsecondsOf(seconds) === 0 ? '' : `.${String(microsecondsOf(seconds)).padStart(6, '0')}`;

export abstract class Timed extends Instance {
	constructor(
		type: string,
		readonly seconds: number,
	) {
		super(type);
	}

	/** The sum or difference, where Python has one. */
	abstract plus(other: Datum, sign: 1 | -1): Datum | undefined;
}

/** Python's timedelta. */
export class Duration extends Timed {
	constructor(seconds: number) {
		super('timedelta', seconds);
	}

	plus(other: Datum, sign: 1 | -1): Datum | undefined {
		return other instanceof Duration
			? new Duration(this.seconds + sign * other.seconds)
			: undefined;
	}

	override attribute(name: string): Datum | undefined {
		const days = Math.floor(this.seconds / 86_400);
		return new Map<string, Datum>([
			['days', days],
			['seconds', Math.floor(this.seconds - days * 86_400)],
			['microseconds', microsecondsOf(this.seconds)],
			['total_seconds', method(() => new Float(this.seconds))],
		]).get(name);
	}

	override text(): string {
		const days = Math.floor(this.seconds / 86_400);
		const clock = strftime('%-H:%M:%S', this.seconds) + fraction(this.seconds);
		return days === 0 ? clock : `${days} day${Math.abs(days) === 1 ? '' : 's'}, ${clock}`;
	}
}

const fieldCodes = new Map([
	['year', '%Y'],
	['month', '%m'],
	['day', '%d'],
	['hour', '%H'],
	['minute', '%M'],
	['second', '%S'],
	['microsecond', '%f'],
]);

/**
Python's datetime or date. The simulated controller keeps UTC, so that a run is the same everywhere.
*/
export class DateTime extends Timed {
	constructor(seconds: number, type = 'datetime') {
		super(type, seconds);
	}

	plus(other: Datum, sign: 1 | -1): Datum | undefined {
		if (other instanceof Duration) {
			return new DateTime(this.seconds + sign * other.seconds, this.type);
		}

		return other instanceof DateTime && sign === -1
			? new Duration(this.seconds - other.seconds)
			: undefined;
	}

	override attribute(name: string): Datum | undefined {
		const field = (code: string) => Number(strftime(code, this.seconds));
		const code = fieldCodes.get(name);
		return code
			? field(code)
			: new Map<string, Datum>([
					[
						'strftime',
						method(format =>
							typeof format === 'string'
								? strftime(format, this.seconds)
								: fail('strftime() needs a format'),
						),
					],
					['isoformat', method(() => this.iso())],
					['timestamp', method(() => new Float(this.seconds))],
					['weekday', method(() => field('%u') - 1)],
					['isoweekday', method(() => field('%u'))],
					['date', method(() => new DateTime(Math.floor(this.seconds / 86_400) * 86_400, 'date'))],
					['time', method(() => strftime('%T', this.seconds))],
				]).get(name);
	}

	iso(): string {
		return this.text().replace(' ', 'T');
	}

	override text(): string {
		return strftime(this.type === 'date' ? '%F' : '%F %T', this.seconds) + fraction(this.seconds);
	}
}

const timestampForm = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|[+-]\d\d:\d\d)?)?$/;

/** What YAML makes of an unquoted date or time. */
export function parseTimestamp(text: string): DateTime | undefined {
	const [, day, clock, zone = 'Z'] = timestampForm.exec(text) ?? [];
	const milliseconds = day ? Date.parse(`${day}T${clock ?? '00:00:00'}${zone}`) : Number.NaN;
	return Number.isNaN(milliseconds)
		? undefined
		: new DateTime(milliseconds / 1000, clock ? 'datetime' : 'date');
}
