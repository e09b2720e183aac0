import {Callable, type Datum, Instance, type Items, fail} from '../datum.js';
import {areEqual} from './compare.js';
import {own} from './copy-to-change.js';

/** Jinja's `namespace()`: the only way to set something in a loop and read it afterwards. */
export class Namespace extends Instance {
	private readonly members = new Map<string, Datum>();

	constructor() {
		super('Namespace');
	}

	set(name: string, value: Datum): void {
		this.members.set(name, own(value));
	}

	override attribute(name: string): Datum | undefined {
		return this.members.get(name);
	}
}

export class Cycler extends Instance {
	private index = 0;

	constructor(private readonly items: Items) {
		super('Cycler');
	}

	override attribute(name: string): Datum | undefined {
		const current = () => this.items[this.index % this.items.length]!;
		const moveTo = (index: number, result: Datum) => {
			this.index = index;
			return result;
		};

		return new Map<string, Datum>([
			['current', current()],
			['next', new Callable('method', () => moveTo(this.index + 1, current()))],
			['reset', new Callable('method', () => moveTo(0, null))],
		]).get(name);
	}
}

const loopAttributes = new Map<string, (loop: LoopVariable) => Datum | undefined>(
	Object.entries({
		index: ({index}) => index + 1,
		index0: ({index}) => index,
		revindex: ({index, items}) => items.length - index,
		revindex0: ({index, items}) => items.length - index - 1,
		first: ({index}) => index === 0,
		last: ({index, items}) => index === items.length - 1,
		length: ({items}) => items.length,
		previtem: ({index, items}) => items[index - 1],
		nextitem: ({index, items}) => items[index + 1],
		depth: ({depth}) => depth + 1,
		depth0: ({depth}) => depth,
		cycle: ({index}) =>
			new Callable('method', choices =>
				choices.length > 0 ? choices[index % choices.length]! : fail('No items to cycle through'),
			),
		changed: loop => new Callable('method', values => loop.hasChanged(values)),
	} satisfies Record<string, (loop: LoopVariable) => Datum | undefined>),
);

/** The `loop` of a `for`. Calling it runs a recursive loop again. */
export class LoopVariable extends Callable {
	index = 0;
	private last: Items | undefined;

	constructor(
		readonly items: Items,
		readonly depth: number,
		recurse: Callable['call'],
	) {
		super('LoopContext', recurse);
	}

	hasChanged(values: Items): boolean {
		const hasChanged = this.last === undefined || !areEqual(this.last, values);
		this.last = values;
		return hasChanged;
	}

	override attribute(name: string): Datum | undefined {
		return loopAttributes.get(name)?.(this);
	}
}
