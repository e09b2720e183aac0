type Files = Readonly<Record<string, string>>;

type Parts = {
	readonly panel: HTMLElement;
	readonly toggle: HTMLButtonElement;
	readonly names: HTMLSelectElement;
	readonly text: HTMLTextAreaElement;
};

/** In milliseconds. The run follows the text once the typing has paused. */
const pause = 400;

/** The panel in which the reader edits the playbook. */
export class FileEditor {
	private files: Record<string, string> = {};
	private readonly edited = new Set<string>();
	private timer?: number;

	constructor(
		private readonly parts: Parts,
		private readonly send: (files: Files) => void,
	) {
		const {panel, toggle, names, text} = parts;
		toggle.addEventListener('click', () => {
			this.show(Boolean(panel.hidden));
			text.focus();
		});
		names.addEventListener('change', () => {
			this.showFile();
		});
		text.addEventListener('input', () => {
			this.files[names.value] = text.value;
			this.edited.add(names.value);
			clearTimeout(this.timer);
			this.timer = Number(setTimeout(this.sendEdits, pause));
		});
	}

	/** Takes the files of the run that is on show. */
	offer(files: Files, opensEditor: boolean): void {
		const {toggle, names} = this.parts;
		const all = Object.keys(files);
		const isPlaybook = (name: string) => /^[\s-]*hosts:/m.test(files[name]!);
		const chosen = all.includes(names.value) ? names.value : all.find(name => isPlaybook(name));
		clearTimeout(this.timer);
		this.files = {...files};
		this.edited.clear();
		names.replaceChildren(...all.map(name => new Option(name, name, false, name === chosen)));
		this.showFile();
		toggle.disabled = all.length === 0;
		if (opensEditor || all.length === 0) {
			this.show(opensEditor);
		}
	}

	private readonly sendEdits = () => {
		this.send(Object.fromEntries([...this.edited].map(name => [name, this.files[name]!])));
	};

	private show(isOpen: boolean): void {
		this.parts.panel.hidden = !isOpen;
		this.parts.toggle.setAttribute('aria-expanded', String(isOpen));
	}

	private showFile(): void {
		const {names, text} = this.parts;
		text.value = this.files[names.value] ?? '';
	}
}
