// Compiles only if the clients fit grpc-js and a file's types, and refuse what they should.
import { Client, credentials, Metadata } from "@grpc/grpc-js";
import type { Tensor } from "tensorproto";
import type { TensorFile } from "tensorproto/files";
import { createGrpcClient, createRestClient } from "tensorproto/serving";

export async function call(file: Required<TensorFile>, address: string): Promise<Tensor[]> {
  const client = createGrpcClient(new Client(address, credentials.createInsecure()));
  await client.metadata(file.modelSpec, { metadata: new Metadata() });
  // @ts-expect-error A request needs its inputs.
  await client.predict({ model: "m" });
  const request = { signature: file.metaGraphs[0].signatures.s, inputs: { x: [[1, 2]] } };
  const overGrpc = await client.predict({ model: "m", ...request });
  const overRest = await createRestClient({ url: address, model: "m", fetch }).predict(request);
  return [overGrpc.outputs.y, overRest.outputs.y];
}
