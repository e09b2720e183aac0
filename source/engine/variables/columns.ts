import type {Host} from '../../project/project.js';
import type {Value} from '../../template/values.js';

type Column<Cell> = {readonly owner: symbol; readonly values: Array<Cell | undefined>};

/**
Variables that hosts gain during a run: one array a name, copied only when a fork writes to it.
*/
export class VariableColumns<Cell extends Value = Value> {
	private owner = Symbol('owner');

	constructor(private readonly columns = new Map<string, Column<Cell>>()) {}

	get(name: string, host: Pick<Host, 'id'>): Cell | undefined {
		return this.columns.get(name)?.values[host.id];
	}

	names(host: Pick<Host, 'id'>): string[] {
		return [...this.columns.keys()].filter(name => this.get(name, host) !== undefined);
	}

	set(name: string, host: Pick<Host, 'id'>, value: Cell | undefined): void {
		let column = this.columns.get(name);
		if (column?.owner !== this.owner) {
			column = {owner: this.owner, values: column?.values.slice() ?? []};
			this.columns.set(name, column);
		}

		column.values[host.id] = value;
	}

	fork(): VariableColumns<Cell> {
		this.owner = Symbol('owner');
		return new VariableColumns(new Map(this.columns));
	}
}
