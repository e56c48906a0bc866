package shop;

import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Usage: JettyShop PORT [PORT_OF_THE_STOCK_SERVICE] */
public class JettyShop extends Handler.Abstract {
    private final Routes routes;

    JettyShop(Routes routes) {
        this.routes = routes;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        String body = routes.answer(request.getHttpURI().getPath());
        response.setStatus(body == null ? 503 : 200);
        Content.Sink.write(response, true, body == null ? "sold out" : body, callback);
        return true;
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new java.net.InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])));
        server.setHandler(new JettyShop(new Routes(args)));
        server.start();
        server.join();
    }
}
