import {cached} from '../../base/cached.js';
import type {Host} from '../../project/project.js';
import type {Value} from '../../template/values.js';

type Column<Cell> = {readonly owner: symbol; readonly values: Array<Cell | undefined>};
type Holder = Pick<Host, 'id'>;
type Access<Cell> = {readonly name: string; readonly host: Holder; readonly value?: Cell};

/** What a stretch of a run found in some columns, and what it wrote there. */
export class ColumnLog<Cell extends Value = Value> {
	/** Only the cells that it had not written itself. */
	readonly reads: Array<Access<Cell>> = [];
	readonly writes: Array<Access<Cell>> = [];
	/** It asked which names there are, so it also depends on cells that it did not read. */
	hasListed = false;
	private readonly touched = new Map<string, Set<number>>();

	noteRead(name: string, host: Holder, value: Cell | undefined): void {
		if (this.isFirstTouch(name, host)) {
			this.reads.push({name, host, value});
		}
	}

	noteWrite(name: string, host: Holder, value: Cell | undefined): void {
		this.isFirstTouch(name, host);
		this.writes.push({name, host, value});
	}

	private isFirstTouch(name: string, {id}: Holder): boolean {
		const ids = cached(this.touched, name, () => new Set<number>());
		return ids.size < ids.add(id).size;
	}
}

/**
Variables that hosts gain during a run: one array a name, copied only when a fork writes to it.
*/
export class VariableColumns<Cell extends Value = Value> {
	/** While it is set, it is told of each read and write. A fork has none. */
	log: ColumnLog<Cell> | undefined;
	private owner = Symbol('owner');

	constructor(private readonly columns = new Map<string, Column<Cell>>()) {}

	get(name: string, host: Holder): Cell | undefined {
		const value = this.columns.get(name)?.values[host.id];
		this.log?.noteRead(name, host, value);
		return value;
	}

	names(host: Holder): string[] {
		if (this.log) {
			this.log.hasListed = true;
		}

		return [...this.columns.keys()].filter(name => this.get(name, host) !== undefined);
	}

	set(name: string, host: Holder, value: Cell | undefined): void {
		let column = this.columns.get(name);
		if (column?.owner !== this.owner) {
			column = {owner: this.owner, values: column?.values.slice() ?? []};
			this.columns.set(name, column);
		}

		column.values[host.id] = value;
		this.log?.noteWrite(name, host, value);
	}

	/** Whether they hold all that the log has read. */
	agreeWith({reads}: ColumnLog<Cell>): boolean {
		return reads.every(({name, host, value}) => this.get(name, host) === value);
	}

	repeatWrites({writes}: ColumnLog<Cell>): void {
		for (const {name, host, value} of writes) {
			this.set(name, host, value);
		}
	}

	fork(): VariableColumns<Cell> {
		this.owner = Symbol('owner');
		return new VariableColumns(new Map(this.columns));
	}
}
