import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  description: string;
  children: ReactNode;
}

export function Section({ title, description, children }: Props): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className="grid grid-cols-1 gap-x-10 gap-y-4 border-b p-4 md:grid-cols-[14rem_minmax(0,1fr)] md:p-6"
    >
      <div>
        <h2 id={id} className="text-base font-semibold">
          {title}
        </h2>
        <p className="text-muted">{description}</p>
      </div>
      <div className="grid grid-cols-1 gap-4">{children}</div>
    </section>
  );
}

export function FieldPair({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-4 sm:grid-cols-2">{children}</div>;
}
